// The card machine, the parallel machine and Piet in a real Chromium. SCREENSHOTS may name a folder for their pictures.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { drop, folder, inExamples, newPage, shows, topdeck, touch } from "./rig.js";

/** @typedef {import("playwright-core").Page} Page */

/** Bob wins if he names the letter after Alice's. */
const GAME = `#include <topdeck.h>
int main(void) {
  unsigned letter = topdeck_input_alice();
  topdeck_output(letter);
  topdeck_input_alice();
  if (topdeck_input_bob() == letter + 1) topdeck_halt_bob();
  topdeck_halt_alice();
}`;

/** Says whether it is told the true date, and prints each key's bytes without ever waiting for them. */
const KEYS = `#include <stdio.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>
int main(void) {
  struct termios mode = {0};
  tcsetattr(0, TCSANOW, &mode);
  printf((unsigned)(time(0) - TODAY + 5) < 600 ? "today" : "some day");
  for (char key;; usleep(20000))
    while (read(0, &key, 1)) printf(" %d", key);
}`;

/**
 * @param {string[]} program
 * @param {string} query
 */
async function openWith(program, query) {
  topdeck("export", "web", ...program, "-o", "site");
  const page = await newPage();
  await page.goto(pathToFileURL(join(folder, "site", "index.html")).href + query);
  return page;
}

/** @param {string[]} program */
function open(...program) {
  return openWith(program, "");
}

/**
 * Waits for the console to show all these colours, each 0xRRGGBB.
 * @param {Page} page
 * @param {string} name
 * @param {number[]} colours
 */
async function paints(page, name, colours) {
  if (process.env.SCREENSHOTS) await page.setViewportSize({ width: 1200, height: 1100 });
  for (let tries = 0; colours.length > 0; tries++) {
    assert.ok(tries < 20, `${name} never shows ${colours.map((colour) => colour.toString(16))}`);
    const shown = await coloursOn(page);
    colours = colours.filter((colour) => !shown.has(colour));
  }
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** @param {Page} page */
async function coloursOn(page) {
  const picture = await page.screenshot();
  const colours = await page.evaluate(async (bytes) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))]));
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context?.drawImage(bitmap, 0, 0);
    const image = context?.getImageData(0, 0, bitmap.width, bitmap.height);
    const pixels = new DataView(image?.data.buffer ?? new ArrayBuffer());
    return [...new Set(Array.from({ length: pixels.byteLength / 4 }, (_, index) => pixels.getUint32(index * 4) >>> 8))];
  }, picture.toString("base64"));
  return new Set(colours);
}

test("the card machine takes both players' input, and another cartridge", async () => {
  writeFileSync(join(folder, "game.c"), GAME);
  const page = await openWith(["game.c"], "?compiled");
  await shows(page, "status", "WAITING FOR ALICE");
  await touch(page, "a", "ENTER");
  await shows(page, "status", "WAITING FOR BOB");
  await page.keyboard.type("x");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("b\n");
  await shows(page, "status", "BOB WINS");
  await shows(page, "output", "a");
  assert.doesNotMatch(await page.locator("main").innerText(), /F2|picture/);

  topdeck("build", inExamples("hello.c"), "-o", "hello.png");
  await drop(page, readFileSync(join(folder, "hello.png")));
  await shows(page, "output", topdeck("run", inExamples("hello.c")));
  await paints(page, "cards", [0x0b0f14]);

  writeFileSync(join(folder, "keys.c"), KEYS);
  topdeck("build", "keys.c", `-DTODAY=${Math.floor(Date.now() / 1000)}`, "-o", "keys.png");
  await drop(page, readFileSync(join(folder, "keys.png")));
  await shows(page, "output", "today");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Escape");
  await shows(page, "output", "today 27 91 68 27");
  await touch(page, "↑");
  await shows(page, "output", "today 27 91 68 27 27 91 65");

  await drop(page, readFileSync(inExamples("piet/hello.png")));
  await shows(page, "status", "Error: the picture is not a topdeck cartridge");
  await page.close();
});

test("a failed assertion shows its reason and place", async () => {
  const lines = ["#include <assert.h>", "volatile int lands;", "int main(void) { assert(lands > 0); }"];
  writeFileSync(join(folder, "fails.c"), lines.join("\n"));
  const page = await open("fails.c");
  await shows(page, "status", "BOB WINS");
  assert.match(await page.locator("#output").evaluate((it) => it.textContent ?? ""), /lands > 0.* in main .*fails.c:3/);
  await paints(page, "abort", [0x0b0f14]);
  await page.close();
});

test("many cores paint the CPU's picture", async () => {
  const program = [inExamples("cores/mandelbrot.c"), "--cores", "16", "-DWIDTH=16", "-DDEPTH=12"];
  const page = await open(...program);
  await shows(page, "output", topdeck("run", ...program));
  await paints(page, "cores", [0x0b1540, 0x10245f, 0x163a85, 0xf5a028]);
  await page.close();
});

test("Piet reads a number, runs a plain picture that is dropped on it, and survives a lost context", async () => {
  const page = await open(inExamples("piet/factorial.png"));
  await shows(page, "status", "Waiting for input");
  await page.keyboard.type("5\n");
  await shows(page, "output", "120\n");
  assert.match(await page.locator("label").innerText(), /Drop a picture on/);

  await drop(page, readFileSync(inExamples("piet/hello.png")));
  await shows(page, "output", "Hello, Piet!\n");
  await paints(page, "piet", [0xff0000, 0x00c000, 0xc0c0ff, 0xffff00, 0x00c0c0, 0xffc0ff]);

  const loser = await page.evaluateHandle(() =>
    document.querySelector("canvas")?.getContext("webgl2")?.getExtension("WEBGL_lose_context"),
  );
  await loser.evaluate((extension) => extension?.loseContext());
  await shows(page, "curtain", "Waiting for the browser's graphics. If they do not come back, reload the page.");
  await loser.evaluate((extension) => {
    document.getElementById("output")?.replaceChildren();
    extension?.restoreContext();
  });
  await shows(page, "output", "Hello, Piet!\n");
  await page.close();
});
