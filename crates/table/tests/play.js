// Plays the page on standard input with the page's own interpreter, and prints its two streams and how it ended.
// usage: node play.js INPUT < page.html

import { readFileSync } from "node:fs";
import { dataIn, seek, start } from "./support.js";

const { transcript, ending } = seek(start(dataIn(readFileSync(0, "utf8")), process.argv[2] ?? ""), Infinity);
process.stdout.write(transcript.bytes("output"));
process.stderr.write(transcript.bytes("error"));
console.error(Object.values(ending ?? {}).join(": "));
