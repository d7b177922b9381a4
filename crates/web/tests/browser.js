// Exported pages in a real Chromium. The command line's tests run this, with TOPDECK naming the binary.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const folder = mkdtempSync(join(tmpdir(), "topdeck-"));
const installed = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? installed.find(existsSync) ?? assert.fail("install chromium"),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string[]} words */
function topdeck(...words) {
  execFileSync(process.env.TOPDECK ?? assert.fail("set TOPDECK"), words, { cwd: folder, stdio: "pipe" });
}

/** @param {string} name */
function example(name) {
  return fileURLToPath(new URL(`../../../examples/brainfuck/${name}.b`, import.meta.url));
}

/** @param {string} name */
function cartridge(name) {
  topdeck("build", example(name), "-o", `${name}.png`);
  return join(folder, `${name}.png`);
}

/** @param {string[]} flags */
function exportHello(...flags) {
  topdeck("export", "web", example("hello"), "-o", "site", "--source-memory", "2048", ...flags);
  return join(folder, "site", "index.html");
}

/** A small window, as software draws every pixel. */
async function newPage() {
  const page = await browser.newPage({ viewport: { width: 640, height: 600 } });
  page.setDefaultTimeout(180_000);
  page.on("pageerror", (error) => assert.fail(error));
  return page;
}

/**
 * Waits for an element to hold `text`, and fails at once if the page has stopped.
 * @param {Page} page
 * @param {string} id
 * @param {string} text
 */
async function shows(page, id, text) {
  const waiting = page.waitForFunction(
    ([id, text]) =>
      document.getElementById(id)?.textContent === text || document.getElementById("status")?.textContent === "Stopped",
    [id, text],
  );
  await waiting.catch(() => {});
  assert.equal(await page.textContent(`#${id}`), text, (await page.textContent("#problem")) ?? "");
}

/**
 * Clicks the touch keys with these labels.
 * @param {Page} page
 * @param {string[]} labels
 */
async function touch(page, ...labels) {
  /** @type {Graph} */
  const { panel, display } = JSON.parse((await page.textContent("#data")) ?? "").graph;
  const box = (await page.locator("#console").boundingBox()) ?? assert.fail("the console is not shown");
  for (const label of labels) {
    const { rect } = panel.keys.find((key) => key.label === label) ?? assert.fail(`there is no key ${label}`);
    const x = panel.area.x + ((rect.x + rect.width / 2) / panel.camera_width) * panel.area.width;
    const y = panel.area.y + ((rect.y + rect.height / 2) / panel.camera_height) * panel.area.height;
    await page.mouse.click(box.x + (x / display.width) * box.width, box.y + (y / display.height) * box.height);
  }
}

/**
 * @param {Page} page
 * @param {Uint8Array} bytes
 */
function drop(page, bytes) {
  return page.evaluate((bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(bytes)], "dropped"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, Array.from(bytes));
}

test("from a file: type on the touch keyboard, run, reset, and load cartridges", async () => {
  const page = await newPage();
  await page.goto(pathToFileURL(exportHello()).href);
  await shows(page, "output", "Hello World!\n");

  await touch(page, "NEW", ...",+.[");
  await shows(page, "status", "Editing: the [ at line 1, column 4 is never closed");
  await touch(page, ..."-]", "RUN / PAUSE", "a");
  await shows(page, "output", "b");
  await touch(page, "RESET");
  await shows(page, "status", "Waiting for input");
  await shows(page, "output", "");
  await touch(page, "SHIFT", "x");
  await shows(page, "output", "Y");

  await drop(page, readFileSync(cartridge("kana")));
  await shows(page, "output", "\x1b[1;33mこんにちは \x1b[36mシェーダー\x1b[m!\n");
  await page.setInputFiles("#file", cartridge("reverse"));
  await shows(page, "status", "Waiting for input");
  await page.keyboard.type("live");
  await page.keyboard.press("Control+d");
  await shows(page, "output", "evil");
  await page.keyboard.press("F4");
  await shows(page, "status", "Editing");
  await page.setInputFiles("#file", cartridge("reverse"));
  await shows(page, "status", "Waiting for input");

  await drop(page, await page.screenshot({ clip: { x: 0, y: 0, width: 64, height: 64 } }));
  await shows(page, "status", "Error: the picture is not a topdeck cartridge");
  await drop(page, readFileSync(example("hello")));
  const advice = "Make a cartridge with: topdeck build PROGRAM -o cartridge.png";
  await shows(page, "problem", `dropped is not a picture. ${advice}`);
  await page.close();
});

test("from a static host: the classic machine in RGBA8 takes cartridges by URL", async (context) => {
  writeFileSync(join(folder, "star.b"), "++++++[->+++++++<]>.");
  topdeck("build", "star.b", "-o", "star.png");
  const files = new Map([
    ["/", readFileSync(exportHello("--classic", "--target", "quest"))],
    ["/star.png", readFileSync(join(folder, "star.png"))],
  ]);
  const server = createServer((request, response) => {
    const file = files.get((request.url ?? "").split("?")[0]);
    response.writeHead(file ? 200 : 404).end(file);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  context.after(() => server.close());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

  const page = await newPage();
  await page.goto(`http://127.0.0.1:${port}/?cartridge=missing.png`);
  await shows(page, "problem", "Could not fetch missing.png: its host answered 404.");
  await page.fill("#url", "star.png");
  await page.keyboard.press("Enter");
  await shows(page, "output", "*");
  await page.close();
});

test("without WebGL2 the page says what to install", async () => {
  const page = await newPage();
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(pathToFileURL(exportHello()).href);
  await shows(page, "status", "Stopped");
  assert.match((await page.textContent("#problem")) ?? "", /needs WebGL2\. Install/);
  await page.close();
});
