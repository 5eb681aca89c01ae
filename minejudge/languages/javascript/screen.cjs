// The worker that screens repairs. docs/protocol.md describes its messages.
"use strict";

const fs = require("node:fs");
const readline = require("node:readline");
const { Solution } = require("./solution.cjs");

const TICKS_PER_CELL = 300;
const SPARE_TICKS = 20000;

const boards = fs.readFileSync(".boards", "ascii").split("\n").map((line) => line.split(" "));
const settings = {};
const unescape = (text) => text.replaceAll("%0A", "\n").replaceAll("%25", "%");
const cells = (text) => text.split("/").map((row) => [...row]);
let ticksLeft = 0;

globalThis.minejudgeTick = () => {
  if (--ticksLeft < 0) throw new Error("too long");
};
for (const stream of [process.stdout, process.stderr]) stream.write = () => true;
const ourGlobals = new Set(Object.keys(globalThis));

function solves(solve, [row, col, board, expected]) {
  ticksLeft = SPARE_TICKS + TICKS_PER_CELL * board.length;
  const answer = solve(cells(board), [Number(row), Number(col)]);
  return JSON.stringify(answer) === JSON.stringify(cells(expected));
}

function passed(ticket, numbers) {
  for (const name of Object.keys(globalThis)) if (!ourGlobals.has(name)) delete globalThis[name];
  const solution = new Solution({ ...settings, ...JSON.parse(ticket) });
  let count = 0;
  try {
    ticksLeft = 50 * SPARE_TICKS; // For top-level code.
    if (solution.load()) return 0;
    while (count < numbers.length && solves(solution.solve, boards[numbers[count]])) count++;
  } catch {
    // A version may throw anything.
  }
  return count;
}

readline.createInterface({ input: process.stdin }).on("line", (request) => {
  const [verb, first, ...rest] = request.split(" ");
  if (verb === "set") settings[first] = unescape(rest.join(" "));
  if (verb === "load") fs.writeSync(1, "ready\n");
  if (verb === "try") fs.writeSync(1, `passed ${passed(unescape(rest.join(" ")), first.split(","))}\ndone\n`);
});
