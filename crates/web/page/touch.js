// Paints the touch panel's camera picture from the pointer, as an avatar's finger would in a world.

const FINGER_RADIUS = 3.5;

export class Finger {
  #panel;
  /**
   * What the camera is to see, in turn: a point, or `null` for nothing. A click is often too quick for the shader's
   * debouncing, so each stays until it has counted.
   * @type {({ x: number, y: number } | null)[]}
   */
  #queue = [null];
  /** @type {number | null} */
  #shownSince = null;
  #hasCounted = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Graph} graph
   */
  constructor(canvas, { panel, display }) {
    this.#panel = panel;
    /** @param {PointerEvent} event */
    const inCamera = (event) => {
      const { area } = panel;
      const x = ((event.offsetX / canvas.clientWidth) * display.width - area.x) / area.width;
      const y = ((event.offsetY / canvas.clientHeight) * display.height - area.y) / area.height;
      return x >= 0 && x < 1 && y >= 0 && y < 1 ? { x: x * panel.camera_width, y: y * panel.camera_height } : null;
    };
    const lift = () => this.#queue.at(-1) && this.#queue.push(null);
    canvas.addEventListener("pointerdown", (event) => {
      const point = inCamera(event);
      lift();
      if (point && event.button === 0) this.#queue.push(point);
    });
    canvas.addEventListener("pointermove", (event) => (canvas.style.cursor = inCamera(event) ? "pointer" : ""));
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) canvas.addEventListener(type, lift);
  }

  /**
   * The camera's picture for the frame at `now`, in milliseconds.
   * @param {number} now
   * @returns {Picture}
   */
  picture(now) {
    const { camera_width: width, camera_height: height, debounce_milliseconds: debounce } = this.#panel;
    if (this.#hasCounted && this.#queue.length > 1) {
      this.#queue.shift();
      this.#shownSince = null;
    }
    this.#shownSince ??= now;
    // The shader's clock is a float, and grows coarse as the page stays open.
    this.#hasCounted = now - this.#shownSince > debounce + 2 + now * 2 ** -21;

    const point = this.#queue[0];
    const pixels = new Uint32Array(width * height);
    for (let index = 0; point && index < pixels.length; index++) {
      const distance = Math.hypot((index % width) + 0.5 - point.x, Math.floor(index / width) + 0.5 - point.y);
      if (distance <= FINGER_RADIUS) pixels[index] = 0xffffffff;
    }
    return { width, height, rgba: new Uint8Array(pixels.buffer) };
  }
}
