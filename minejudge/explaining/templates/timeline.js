// Navigation within a recording. This file does not touch the page.
class Timeline {
  constructor(call) {
    this.call = call;
    this.frames = call.frames.map(([signature, caller, depth, cell]) => ({ signature, caller, depth, cell }));
    const latest = new Map(); // Each frame's last step so far.
    this.steps = call.steps.map(([line, frame, values, current, waiting], number) => {
      const step = { number, line, frame: this.frames[frame], values, current, waiting: call.shared[waiting], writes: [], before: latest.get(frame) };
      latest.set(frame, step);
      return step;
    });
    this.writes = call.writes.map(([number, row, col, symbol, spelt]) => ({ number, cell: [row, col], symbol, spelt }));
    for (const write of this.writes) this.steps[write.number].writes.push(write);
    this.first = call.first; // Steps before it only stand for calls that were open when the recording began.
    this.last = this.steps.length - 1;
  }

  has(number) {
    return Number.isInteger(number) && number >= this.first && number <= this.last;
  }

  // The board's cells, row after row, once this step's line has run.
  board(at) {
    const symbols = [...this.call.start.join("")];
    for (const { number, cell, symbol } of this.writes) {
      if (number > at) break;
      symbols[cell[0] * this.call.board[0].length + cell[1]] = symbol;
    }
    return symbols;
  }

  variables(step) {
    const { shared } = this.call;
    const earlier = step.before?.number >= this.first && shared[step.before.values];
    return shared[step.values].map((pair) => [...shared[pair], Boolean(earlier) && !earlier.includes(pair)]);
  }

  // The step at which each open call stands, the innermost first.
  stack(step) {
    const open = [step];
    while (open.at(-1).frame.caller !== null) open.push(this.steps[open.at(-1).frame.caller]);
    return open;
  }

  printed(at) {
    if (at >= this.last) return this.call.printed;
    return this.call.prints.filter(([number]) => number <= at).map(([, text]) => text).join("");
  }

  // The number of the nearest step in that direction which passes the test, if there is one.
  find(from, way, test) {
    for (let at = from + way; this.has(at); at += way) if (test(this.steps[at])) return at;
  }

  findAround(from, way, test) {
    return this.find(from, way, test) ?? this.find(way > 0 ? this.first - 1 : this.last + 1, way, test);
  }

  // A place that outlasts an edit: which run it is of a line with this text.
  bookmark(at) {
    const text = this.textOf(this.steps[at]);
    return { at, text, run: this.runsOf(text).indexOf(this.steps[at]) };
  }

  placeOf({ at, text, run }) {
    const runs = this.runsOf(text);
    return (runs[run] ?? runs.at(-1))?.number ?? Math.max(this.first, Math.min(at, this.last));
  }

  runsOf(text) {
    const lines = this.call.code.map((_, index) => this.textOf({ line: index + 1 }) === text);
    return this.steps.slice(this.first).filter((step) => lines[step.line - 1]);
  }

  textOf({ line }) {
    return (this.call.code[line - 1] ?? []).map(([, text]) => text).join("").trim();
  }
}
