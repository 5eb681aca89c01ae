// Writes the tape of one call, as docs/protocol.md gives it, or counts the lines that it runs.
"use strict";

const { openSync, writeSync } = require("node:fs");
const { types } = require("node:util");

const MAX_BOARDS = 8;
const HEARTBEAT = 500; // While steps are skipped, their count is written at least this often.
const MAX_ITEMS = 40;
const LONGEST_VALUE = 600;
const DEEPEST_VALUE = 3;

/** A probe that does nothing, for the calls that a file makes as it loads. */
class Idle {
  enter() {}
  step() {}
  leave() {}

  index(axis, grid, site, value) {
    return value;
  }

  /** An object's own member. A getter is not run, so it gives nothing. */
  own(holder, name) {
    return isInspectable(holder) ? Object.getOwnPropertyDescriptor(holder, name)?.value : undefined;
  }
}

const isInspectable = (value) => typeof value === "object" && value !== null && !types.isProxy(value);

class Counter extends Idle {
  runs = new Map();

  step(line) {
    this.runs.set(line, (this.runs.get(line) ?? 0) + 1);
  }
}

/** Each variable comes as a function that reads it, since it may not be there to read yet. */
class Recorder extends Idle {
  tape = openSync(".tape", "a");
  stepsLeft = Number(process.env.MINEJUDGE_MAX_STEPS);
  toSkip = Number(process.env.MINEJUDGE_SKIPPED_STEPS);
  skipped = 0;
  calls = []; // While skipping: each open one, and its latest step.
  boards = new Map();
  last = new Map();
  said = "";
  born = 0;
  printed = 0;

  constructor(board, prints) {
    super();
    this.input = board.map((row) => [...row]);
    this.prints = prints;
    this.watch(board);
  }

  enter(name, variables) {
    this.note(`enter ${name}`, variables);
  }

  step(line, column, variables) {
    if (this.isSkipping || this.stepsLeft-- > 0) return this.note(`step ${line} ${column}`, variables);
    this.note("cut", {});
    process.exit(0);
  }

  leave() {
    this.note("leave", {});
  }

  index(axis, grid, site, value) {
    const number = typeof value === "string" ? Number(value) : value;
    if (!this.isSkipping && this.boards.has(grid) && Number.isSafeInteger(number)) {
      writeSync(this.tape, `${axis} ${this.boards.get(grid).number} ${site} ${number}\n`);
    }
    return value;
  }

  get isSkipping() {
    return this.skipped < this.toSkip;
  }

  note(event, variables) {
    for (const board of this.boards.keys()) this.noteWrites(board);
    if (!this.isSkipping && this.prints.size !== this.printed) this.said += `printed ${(this.printed = this.prints.size)}\n`;
    const wantsValues = !this.isSkipping || (event.startsWith("enter") && this.stepsLeft > 0);
    for (const [name, read] of Object.entries(variables)) {
      const text = this.textOf(read, wantsValues);
      if (text) event += this.last.get(name) === text ? `\t${name}` : `\t${name}=${text}`;
      if (text && !this.isSkipping) this.last.set(name, text);
    }
    if (this.isSkipping) this.skip(`${event}\n`);
    else this.said += `${event}\n`;
    if (this.said) writeSync(this.tape, this.said);
    this.said = "";
  }

  /** Keeps an event off the tape. After the last step to skip, it notes the calls that are open. */
  skip(event) {
    if (event.startsWith("enter")) this.calls.push([event]);
    else if (event.startsWith("leave")) this.calls.pop();
    else {
      this.calls.at(-1)?.splice(1, 1, event);
      this.skipped++;
    }
    if (this.said || this.skipped % HEARTBEAT === 0) this.said = `skipped ${this.skipped}\n${this.said}`;
    if (!this.isSkipping && this.stepsLeft > 0) this.said += `${this.calls.flat().join("")}start\n`;
  }

  textOf(read, wantsValues) {
    try {
      const value = read();
      if (this.boards.has(value) || this.isABoard(value)) return `#${this.watch(value)}`;
      return wantsValues ? shown(value).slice(0, LONGEST_VALUE) : "";
    } catch {
      return "";
    }
  }

  isABoard(rows) {
    const isARow = (row) => isInspectable(row) && Array.isArray(row) && row.length === this.input[0].length;
    const hasItsShape = isInspectable(rows) && Array.isArray(rows) && rows.length === this.input.length && rows.every(isARow);
    return hasItsShape && rows.some((row) => typeof row[0] === "string");
  }

  watch(board) {
    if (!this.boards.has(board)) {
      if (this.boards.size === MAX_BOARDS) this.boards.delete([...this.boards.keys()][1]); // Not the argument.
      this.boards.set(board, { number: this.born, before: this.input.map((row) => [...row]) });
      this.said += `board ${this.born++}\n`;
      this.noteWrites(board);
    }
    return this.boards.get(board).number;
  }

  noteWrites(board) {
    const { number, before } = this.boards.get(board);
    before.forEach((old, r) => {
      const row = board[r];
      for (let c = 0; row && c < old.length; c++) {
        if (row[c] === old[c] || Object.is(row[c], old[c])) continue;
        const cell = (old[c] = row[c]);
        const isASymbol = typeof cell === "string" && cell.length === 1;
        this.said += `write ${number} ${r} ${c} ${isASymbol ? cell.charCodeAt(0) : `=${shown(cell)}`}\n`;
      }
    });
  }
}

/** Formats a value without running the solution's code. A function gives no text. */
function shown(value, depth = 0) {
  if (typeof value === "function") return "";
  if (typeof value === "string") return JSON.stringify(value.slice(0, LONGEST_VALUE));
  if (typeof value !== "object" || value === null) return String(value);
  if (depth > DEEPEST_VALUE || !isInspectable(value)) return "...";
  const keyed = types.isSet(value) ? Set : types.isMap(value) && Map;
  if (keyed || Array.isArray(value) || types.isTypedArray(value)) {
    // A subclass may have its own iterator and size, so those of the built-in class are used.
    const items = firstItems((keyed || Array).prototype[Symbol.iterator].call(value), depth + 1);
    const count = keyed ? Reflect.get(keyed.prototype, "size", value) : value.length;
    if (count > MAX_ITEMS) items.push(`... ${count} in all`);
    return keyed ? `{${items.join(", ")}}` : `[${items.join(", ")}]`;
  }
  const members = Object.entries(Object.getOwnPropertyDescriptors(value)).slice(0, MAX_ITEMS);
  const named = members.map(([key, member]) => `${key.replace(/\s/g, " ")}=${shown(member.value, depth + 1)}`);
  return `(${named.join(", ")})`;
}

/** Formats only the items that can be shown, so that a large value does not slow every step. */
function firstItems(items, depth) {
  const texts = [];
  let room = LONGEST_VALUE;
  for (const item of items) {
    texts.push(shown(item, depth));
    room -= texts.at(-1).length;
    if (room < 0 || texts.length === MAX_ITEMS) break;
  }
  return texts;
}

module.exports = { Counter, Idle, Recorder };
