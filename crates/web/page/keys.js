// Turns a real keyboard into the console's keys.

/** @type {Record<string, string | undefined>} */
const NAMED = {
  ArrowLeft: "LEFT",
  ArrowRight: "RIGHT",
  ArrowUp: "UP",
  ArrowDown: "DOWN",
  Backspace: "BACKSPACE",
  Delete: "DELETE",
  Escape: "RESET",
  F2: "EDIT",
  F4: "NEW",
  F8: "STEP",
  F9: "SPEED",
  "Ctrl+Enter": "RUN",
  "Ctrl+d": "END_OF_INPUT",
};

/**
 * For a program that takes each key at once.
 * @type {Record<string, string | undefined>}
 */
const NAMED_IN_A_GAME = { Escape: "ESCAPE", Delete: "DELETE" };

/**
 * Drops the control codes that would work the console's buttons.
 * @param {string} text
 */
function typed(text) {
  return new TextEncoder().encode(text.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]/gu, ""));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Panel} panel
 * @param {import("#link").Link} link
 */
export function listenToKeyboard(canvas, panel, link) {
  canvas.addEventListener("keydown", (event) => {
    // AltGr, which many layouts need for brackets, can look like Ctrl with Alt.
    const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
    const name = NAMED[(isShortcut ? "Ctrl+" : "") + event.key];
    const gameKey = link.takesKeys && !isShortcut ? NAMED_IN_A_GAME[event.key] : undefined;
    const text = event.key === "Enter" ? "\n" : event.key;
    if (gameKey) link.press([panel.codes[gameKey]]);
    else if (name && panel.keys.some((key) => key.code === panel.codes[name])) link.press([panel.codes[name]]);
    else if (!isShortcut && [...text].length === 1) link.press(typed(text));
    else return;
    event.preventDefault();
  });
  document.addEventListener("paste", (event) => {
    if (document.activeElement === canvas) link.press(typed(event.clipboardData?.getData("text") ?? ""));
  });
}
