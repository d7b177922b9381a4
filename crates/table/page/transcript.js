// What a terminal would show: the two output streams and the input, in order. Only the latest part is kept.

/** @typedef {"output" | "error" | "input"} Stream */

/** @type {Stream[]} */
const STREAMS = ["output", "error", "input"];
const CHUNK_BYTES = 1 << 12;
const KEPT_CHUNKS = 1 << 10;
export const NEWLINE = 10;
const utf8 = new TextEncoder();

export class Transcript {
  /**
   * Full chunks never change, so copies share them. An entry is a byte, with its stream above it.
   * @type {Uint16Array[]}
   */
  #full = [];
  #open = new Uint16Array(CHUNK_BYTES);
  /** Every byte so far, kept or not. */
  length = 0;

  copy() {
    const copy = new Transcript();
    copy.#full = this.#full.slice();
    copy.#open.set(this.#open);
    copy.length = this.length;
    return copy;
  }

  get kept() {
    return this.#full.length * CHUNK_BYTES + (this.length % CHUNK_BYTES);
  }

  /**
   * @param {Stream} stream
   * @param {number} byte
   */
  writeByte(stream, byte) {
    this.#open[this.length++ % CHUNK_BYTES] = (STREAMS.indexOf(stream) << 8) | byte;
    if (this.length % CHUNK_BYTES > 0) return;
    if (this.#full.push(this.#open) > KEPT_CHUNKS) this.#full.shift();
    this.#open = new Uint16Array(CHUNK_BYTES);
  }

  /**
   * @param {Stream} stream
   * @param {string} text
   */
  writeText(stream, text) {
    for (const byte of utf8.encode(text)) this.writeByte(stream, byte);
  }

  /**
   * What is kept of one stream.
   * @param {Stream} stream
   */
  bytes(stream) {
    const mark = STREAMS.indexOf(stream);
    return new Uint8Array(this.#last(this.kept).filter((entry) => entry >> 8 === mark));
  }

  /**
   * The end of the transcript as runs of text, and how many bytes come before it.
   * @param {number} mostBytes
   * @param {number} mostLines
   */
  tail(mostBytes, mostLines) {
    const entries = this.#last(Math.min(mostBytes, this.kept));
    let start = entries.length;
    for (let lines = 0; start > 0; start--) {
      if ((entries[start - 1] & 0xff) === NEWLINE && ++lines > mostLines) break;
    }
    const skipped = () => this.length - entries.length + start;
    // A cut may fall within a character.
    for (let left = 3; left > 0 && skipped() > 0 && (entries[start] & 0xc0) === 0x80; left--) start++;
    return { skipped: skipped(), runs: decodeRuns(entries.subarray(start)) };
  }

  /** @param {number} count */
  #last(count) {
    const entries = new Uint16Array(count);
    const chunks = [...this.#full, this.#open.subarray(0, this.length % CHUNK_BYTES)];
    for (let end = count, index = chunks.length - 1; end > 0; index--) {
      const part = chunks[index].subarray(Math.max(0, chunks[index].length - end));
      end -= part.length;
      entries.set(part, end);
    }
    return entries;
  }
}

/**
 * Each stream is decoded by itself, as another may interrupt one of its characters.
 * @param {Uint16Array} entries
 */
function decodeRuns(entries) {
  const decoders = STREAMS.map(() => new TextDecoder("utf-8", { ignoreBOM: true }));
  /** @type {{ stream: Stream, text: string }[]} */
  const runs = [];
  for (let start = 0, end = 0; start < entries.length; start = end) {
    const mark = entries[start] >> 8;
    while (end < entries.length && entries[end] >> 8 === mark) end++;
    const text = decoders[mark].decode(new Uint8Array(entries.subarray(start, end)), { stream: true });
    runs.push({ stream: STREAMS[mark], text });
  }
  return runs;
}
