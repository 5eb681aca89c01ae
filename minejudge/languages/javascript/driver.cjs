// The worker for a JavaScript or TypeScript solution. docs/protocol.md describes its messages.
//
// The solution runs in a thread, because only a thread's stack can be made deep enough safely.
"use strict";

const fs = require("node:fs");
const threads = require("node:worker_threads");
const { Counter, Idle, Recorder } = require("./probe.cjs");

const LEAST_STACK_MB = 8;
const MAX_STACK_MB = 1500;
const STACK_PER_CELL = 1024;
const KEPT_BYTES = Number(process.env.MINEJUDGE_KEPT_BYTES);
const MAX_MISTYPED = 2500;
const NOTICEABLE = 1e-3;
const SIDE = 200; // Of the calibration's grid.

// Bound now, so that a solution that replaces them changes nothing.
const { readSync, writeSync, readFileSync, ftruncateSync } = fs;
const now = process.hrtime.bigint;

function startThread(state) {
  const resourceLimits = { stackSizeMb: state.stackMb, maxOldGenerationSizeMb: Number(process.argv[2]) };
  // With streams of its own, or Node would open ours and make them non-blocking.
  const thread = new threads.Worker(__filename, { workerData: state, resourceLimits, stdout: true, stderr: true });
  let next = null;
  thread.on("message", (handedOver) => {
    next = handedOver;
    thread.terminate();
  });
  thread.on("error", (error) => {
    if (error.code === "ERR_WORKER_OUT_OF_MEMORY") send(line("fault memory", error.message));
    else writeAll(2, `${error}\n`);
  });
  thread.on("exit", (status) => (next ? startThread(next) : process.exit(status)));
}

function writeAll(descriptor, text) {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(descriptor, bytes, sent);
  return bytes.length;
}

const send = (text) => writeAll(1, text);
const escape = (text) => text.replaceAll("%", "%25").replaceAll("\n", "%0A");
const unescape = (text) => text.replaceAll("%0A", "\n").replaceAll("%25", "%");
const line = (word, text) => `${word} ${escape(String(text))}\n`;

/** The requests, line by line. What is unread can be handed to another thread. */
class Requests {
  constructor({ lines, rest }) {
    Object.assign(this, { lines, rest, at: 0, buffer: Buffer.alloc(1 << 20) });
  }

  peek() {
    while (this.at === this.lines.length) {
      const count = readSync(0, this.buffer);
      if (count === 0) process.exit(0);
      const [first, ...others] = this.buffer.toString("latin1", 0, count).split("\n");
      this.lines = [this.rest + first, ...others];
      this.rest = this.lines.pop();
      this.at = 0;
    }
    return this.lines[this.at];
  }

  get unread() {
    return { lines: this.lines.slice(this.at), rest: this.rest };
  }
}

/** Prints go straight to the file that the judge can see, so that they survive a kill. */
class Prints {
  head = "";
  size = 0;

  constructor() {
    const write = (chunk) => {
      if (this.head.length < KEPT_BYTES) this.head += String(chunk).slice(0, KEPT_BYTES);
      this.size += writeAll(2, String(chunk));
      return true;
    };
    process.stdout.write = process.stderr.write = write;
  }

  collect() {
    if (this.size === 0) return "";
    const said = line(`printed ${this.size}`, this.head.slice(0, KEPT_BYTES));
    Object.assign(this, { head: "", size: 0 });
    ftruncateSync(2, 0);
    return said;
  }
}

/** How long this thread has waited for a core, or 0 if the system does not tell. */
function secondsWaited() {
  try {
    return Number(readFileSync("/proc/thread-self/schedstat", "latin1").split(" ")[1]) * 1e-9;
  } catch {
    return 0;
  }
}

const secondsSince = (start) => Number(now() - start) * 1e-9;

/** The collector's threads work for the solution, so its time is not its own thread's CPU time. */
const clocks = (wall, waitedBefore) => `clocks ${wall} 0 ${Math.max(0, secondsWaited() - waitedBefore)} 1 0\n`;

/** A fixed piece of work, much like a solution's. Reports are compared through it. */
class Calibration {
  grid = new Uint8Array(SIDE * SIDE);
  stack = new Int32Array(SIDE * SIDE);

  constructor() {
    for (let round = 0; round < 30; round++) this.fill(); // Until the JIT has compiled it.
  }

  fill() {
    const { grid, stack } = this;
    grid.fill(0);
    stack[0] = 0;
    for (let height = 1; height > 0; ) {
      const cell = stack[--height];
      const row = (cell / SIDE) | 0;
      for (let r = row - 1; r <= row + 1; r++) {
        for (let c = (cell % SIDE) - 1; c <= (cell % SIDE) + 1; c++) {
          if (r < 0 || r >= SIDE || c < 0 || c >= SIDE || grid[r * SIDE + c]) continue;
          grid[r * SIDE + c] = 1;
          stack[height++] = r * SIDE + c;
        }
      }
    }
  }

  report() {
    const waited = secondsWaited();
    const start = now();
    this.fill();
    return clocks(secondsSince(start), waited);
  }
}

function whyMalformed(answer) {
  if (answer === undefined || answer === null) return `returned ${answer} instead of the board`;
  if (!Array.isArray(answer)) return `returned a value of type ${typeof answer} instead of an array of rows`;
  for (const [r, row] of answer.entries()) {
    if (typeof row === "string") return 'returned row strings; each row must be an array, like ["B", "1"]';
    if (!Array.isArray(row)) return `returned row ${r} of type ${typeof row} instead of an array`;
    for (let c = 0; c < row.length; c++) {
      if (typeof row[c] === "string" && row[c].length === 1) continue;
      const place = `[${r}, ${c}]`;
      if (typeof row[c] === "number") return `returned the number ${row[c]} at ${place}; digits must be strings, like "1"`;
      return `returned ${String(row[c]).slice(0, 20)} at ${place}; each cell must be a string of one character`;
    }
  }
  return null;
}

/** As much of a board as can be made out, and the cells that only look like symbols. */
function partialLines(answer, height, width) {
  const isARow = (row) => Array.isArray(row) && row.length === width;
  if (!Array.isArray(answer) || answer.length !== height || !Array.from(answer).every(isARow)) return "";
  const mistyped = [];
  const symbolOf = (cell, r, c) => {
    if (typeof cell !== "string") mistyped.push(`${r} ${c}`);
    return ["string", "number"].includes(typeof cell) && /^\w$/.test(cell) ? cell : "?";
  };
  const rows = answer.map((row, r) => Array.from(row, (cell, c) => symbolOf(cell, r, c)).join(""));
  return line("partial", rows.join("/")) + line("mistyped", mistyped.slice(0, MAX_MISTYPED).join(" "));
}

function answerLine(answer, height, width) {
  const problem = whyMalformed(answer);
  if (problem) return partialLines(answer, height, width) + line("malformed", problem);
  const rows = answer.map((row) => row.join(""));
  const plain = (row) => (/[%/\n]/.test(row) ? escape(row).replaceAll("/", "%2F") : row);
  return `board ${rows.map(plain).join("/")}\n`;
}

function answer(solution, prints, request) {
  const [verb, row, col, cells] = request.split(" ");
  const board = cells.split("/").map((text) => text.split(""));
  const [height, width] = [board.length, board[0].length];
  const click = [Number(row), Number(col)];
  if (verb === "record") globalThis.minejudgeProbe = new Recorder(board, prints);
  if (verb === "count") globalThis.minejudgeProbe = new Counter();
  const waited = verb === "time" ? secondsWaited() : 0;
  let said = "";
  let ending;
  const start = now();
  try {
    const returned = solution.solve(board, click);
    const seconds = secondsSince(start);
    if (verb === "time") said += clocks(seconds, waited);
    if (seconds > NOTICEABLE) said += line("took", seconds);
    for (const [number, runs] of globalThis.minejudgeProbe.runs ?? []) said += line("line-time", `${number} ${runs} `);
    ending = answerLine(returned, height, width);
  } catch (error) {
    const { kind, words, helper, place, guard } = solution.describe(error);
    if (place) said += line("line", place);
    if (guard) said += line("denied", guard);
    ending = line(`fault ${kind}`, place && !helper ? `${words} (line ${place})` : words);
  }
  send(said + prints.collect() + ending);
}

/** Returns once a board needs a larger stack. The next thread loads the solution again. */
function serve({ stackMb, settings, unread, isLoaded }) {
  const { Solution } = require("./solution.cjs");
  const requests = new Requests(unread);
  const prints = new Prints();
  globalThis.minejudgeProbe = new Idle();
  let solution = isLoaded ? new Solution(settings) : null;
  let calibration = null;
  solution?.load();
  prints.collect();
  for (; ; requests.at++) {
    const request = requests.peek();
    if (/^(solve|time|record|count) /.test(request)) {
      const needed = Math.min(MAX_STACK_MB, Math.ceil((STACK_PER_CELL * request.length) / 2 ** 20));
      if (needed > stackMb) {
        const larger = Math.min(MAX_STACK_MB, 2 * needed);
        return { stackMb: larger, settings, unread: requests.unread, isLoaded: true };
      }
      answer(solution, prints, request);
    } else if (request === "calibrate") {
      calibration ??= new Calibration();
      send(`${calibration.report()}done\n`);
    } else if (request.startsWith("set ")) {
      const [, name, value] = Buffer.from(request, "latin1").toString().match(/^set (\S+) (.*)$/s);
      settings[name] = unescape(value);
    } else if (request === "load") {
      send("loading 0\n");
      solution = new Solution(settings);
      const refusal = solution.load();
      prints.collect();
      const place = refusal?.place ? line("line", refusal.place) : "";
      const lacking = refusal?.kind === "lacking" ? "lacking\n" : "";
      send(refusal ? place + lacking + line("refused", refusal.words) : "ready\n");
    }
  }
}

if (threads.isMainThread) {
  startThread({ stackMb: LEAST_STACK_MB, settings: {}, unread: { lines: [], rest: "" }, isLoaded: false });
} else {
  threads.parentPort.postMessage(serve(threads.workerData));
}
