// Ties the page to the host, and runs a frame whenever the browser draws one.

import { decodePicture, downloadPicture, listenForDrops, Slot } from "#cartridges";
import { Host } from "#host";
import { listenToKeyboard } from "#keys";
import { Link } from "#link";
import { Finger } from "#touch";

/** How much of the output the page keeps as text. */
const KEPT_CHARACTERS = 100_000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

const canvas = element("console", HTMLCanvasElement);
const problem = element("problem", HTMLElement);
const status = element("status", HTMLElement);
const output = element("output", HTMLElement);

/** @param {unknown} error */
function showProblem(error) {
  problem.textContent = error instanceof Error ? error.message : String(error);
  problem.hidden = false;
}

/** @param {string} base64 */
function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/**
 * Takes cartridges from the form, from drops, and from `?cartridge=URL`.
 * @param {Slot} slot
 */
function acceptCartridges(slot) {
  /** @param {Promise<ImageBitmap>} loading */
  const insert = (loading) =>
    loading.then((picture) => {
      slot.insert(picture);
      problem.hidden = true;
      canvas.focus({ preventScroll: true });
    }, showProblem);
  const chooser = element("file", HTMLInputElement);
  element("choose", HTMLElement).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    for (const file of chooser.files ?? []) insert(decodePicture(file, file.name));
    chooser.value = "";
  });
  element("load", HTMLElement).addEventListener("submit", (event) => {
    event.preventDefault();
    insert(downloadPicture(element("url", HTMLInputElement).value.trim()));
  });
  listenForDrops((file) => insert(decodePicture(file, file.name)));
  const url = new URLSearchParams(location.search).get("cartridge");
  if (url) insert(downloadPicture(url));
}

function fitCanvas() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/**
 * @param {Host} host
 * @param {Graph} graph
 */
async function runForever(host, graph) {
  const link = new Link(graph);
  const finger = new Finger(canvas, graph);
  listenToKeyboard(canvas, graph.panel, (keys) => link.press(keys));
  const slot = new Slot();
  acceptCartridges(slot);
  let decoder = new TextDecoder();
  for (;;) {
    const now = await new Promise(requestAnimationFrame);
    const cartridge = slot.nextPicture();
    if (cartridge) host.setPicture("Cartridge", cartridge);
    host.setPicture("Camera", finger.picture(now));
    host.setPicture("Link", link.picture());
    host.runFrame(now / 1000);
    fitCanvas();
    host.drawDisplay();
    // Waiting here also keeps frames from piling up on a slow GPU.
    const [port, ring] = await host.read(["port", "output"]);
    const report = link.receive(port, ring);
    if (report.restarted) [decoder, output.textContent] = [new TextDecoder(), ""];
    const text = decoder.decode(report.output, { stream: true });
    if (text) output.textContent = (output.textContent + text).slice(-KEPT_CHARACTERS);
    if (status.textContent !== report.status) status.textContent = report.status;
  }
}

async function start() {
  /** @type {PageData} */
  const data = JSON.parse(element("data", HTMLElement).textContent);
  const { graph } = data;
  document.title = `${data.title} · topdeck`;
  document.documentElement.style.setProperty("--aspect", String(graph.display.width / graph.display.height));
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!gl) {
    canvas.hidden = true;
    throw new Error(
      "This page needs WebGL2. Install a current Firefox, Chrome, Edge or Safari, and turn on hardware acceleration.",
    );
  }
  const host = await Host.start(gl, data);
  for (const [index, { width, height, rgba }] of data.initial_pictures.entries()) {
    host.setPicture(graph.pictures[index].input, { width, height, rgba: bytesOf(rgba) });
  }
  host.setPicture("Cartridge", await decodePicture(new Blob([bytesOf(data.cartridge)]), "The built-in cartridge"));
  canvas.focus({ preventScroll: true });
  await runForever(host, graph);
}

start().catch((error) => {
  status.textContent = "Stopped";
  showProblem(error);
});
