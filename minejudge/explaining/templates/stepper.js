// Draws one step of a recording, and moves from step to step.
const stepper = (() => {
  const SHOWN_CALLS = 8;
  const SHOWN_PRINTS = 20000; // Characters.
  let call, timeline, board, otherBoards, lines, wrongCells, timer, bookmark;
  let showsEveryCall = false;
  const openValues = new Set(); // The names of the long values that have been opened.
  let at = 0;

  const hasWrites = (step) => step.writes.length > 0;
  const moves = { // Each gives the step to go to, if there is one.
    back: () => at - 1,
    forward: () => at + 1,
    "previous-write": () => timeline.find(at, -1, hasWrites),
    "next-write": () => timeline.find(at, 1, hasWrites),
    out: () => timeline.find(at, 1, (step) => step.frame.depth < timeline.steps[at].frame.depth),
    caller: () => timeline.steps[at].frame.caller,
    fault: () => call.fault,
    first: () => timeline.first,
    last: () => timeline.last,
  };
  const keys = {
    ArrowLeft: "back", ArrowRight: "forward", w: "next-write", W: "previous-write",
    o: "out", O: "caller", f: "fault", Home: "first", End: "last",
  };

  // With `keepsPlace`, it stays where the user had gone in the recording before.
  function load(next, keepsPlace = false) {
    pause();
    call = next;
    timeline = new Timeline(call);
    const hasSteps = timeline.steps.length > 0;
    byId("stepper").hidden = false;
    for (const id of ["player", "keys", "state"]) byId(id).hidden = !hasSteps && !(id === "state" && call.printed);
    byId("stepper").classList.toggle("unrecorded", !hasSteps);
    byId("fault").hidden = call.fault === null;
    Object.assign(byId("scrub"), { min: timeline.first, max: timeline.last });
    drawFindings();
    drawCode();
    drawBoards();
    if (!keepsPlace) bookmark = null;
    if (hasSteps) return show(bookmark ? timeline.placeOf(bookmark) : (call.fault ?? timeline.first));
    board.draw([...(call.actual ?? call.board).join("")], { clicked: [call.click], wrong: wrongCells });
    reveal(wrongCells[0] ?? call.click);
    byId("action").textContent = "";
    byId("prints").textContent = call.printed.slice(-SHOWN_PRINTS);
    showLine(call.line);
  }

  function drawFindings() {
    byId("name").textContent = call.name;
    Object.assign(byId("verdict"), { textContent: call.verdict, className: call.isRight ? "good" : "bad" });
    const paragraph = (className, text) => (text ? element("p", className, ...prose(text)) : "");
    byId("findings").replaceChildren(
      ...call.findings.map((text, number) => paragraph(number ? "faint" : "story", text)),
      paragraph("hint", call.hint),
      ...[call.progress, ...call.notes].map((text) => paragraph("faint aside", text)),
    );
    byId("stretch").textContent = aboutTheCut();
    byId("prints-pane").hidden = !call.printed;
  }

  function aboutTheCut() {
    const isMissed = call.stretch && !call.isRight && call.fault === null;
    return call.stretch + (isMissed ? " The judge could not find the fault in them." : "");
  }

  // Changes what is said about the call, and leaves the user where they are in it.
  function annotate(words) {
    if (Object.entries(words).every(([key, text]) => String(call[key]) === String(text))) return;
    Object.assign(call, words);
    drawFindings();
  }

  function reveal(cell) {
    board.reveal(cell);
    for (const other of otherBoards) other.reveal(call.isCut ? (wrongCells[0] ?? cell) : cell);
  }

  function drawCode() {
    const clues = new Map(call.clues);
    lines = call.code.map((pieces, index) => {
      const text = element("span", "text", ...pieces.map(([style, part]) => (style ? element("span", style, part) : part)));
      const indent = text.textContent.replaceAll("\t", "    ").search(/\S|$/);
      text.style.setProperty("--hang", `${Math.min(indent + 2, 16)}ch`); // For a line that wraps.
      if (clues.get(index + 1)) text.append(element("em", "clue", ...prose(`↑ ${clues.get(index + 1)}`)));
      return element("div", "line", element("span", "number", index + 1), text);
    });
    byId("code").replaceChildren();
    for (const line of lines) byId("code").append(line);
    choosable(byId("code"), lines, 1, (index, event) => {
      const found = timeline.findAround(at, event.shiftKey ? -1 : 1, (step) => step.line === index + 1);
      go(found, `Line ${index + 1} does not run in this recording.`);
    });
  }

  function drawBoards() {
    const [rows, cols] = [call.board.length, call.board[0].length];
    board = new BoardView(byId("board"), rows, cols, (cell, event) => {
      const writesIt = (step) => step.writes.some((write) => String(write.cell) === String(cell));
      go(timeline.findAround(at, event.shiftKey ? -1 : 1, writesIt), `No step of this recording writes ${cellName(cell)}.`);
    });
    const cells = board.cells.map((_, place) => board.cellAt(place));
    wrongCells = call.actual ? cells.filter(([row, col]) => call.actual[row]?.[col] !== call.expected[row][col]) : [];
    const finished = call.isCut && call.actual; // Otherwise the last step shows it.
    byId("answer-figure").hidden = !finished;
    otherBoards = Object.entries({ expected: call.expected, ...(finished && { answer: finished }) }).map(([id, symbols]) => {
      const view = new BoardView(byId(id), rows, cols);
      view.draw([...symbols.join("")], { wrong: wrongCells });
      return view;
    });
    byId("board-title").textContent = timeline.steps.length ? "Your board" : call.actual ? "Your answer" : "The input";
    byId("about-waiting").textContent = call.aboutWaiting;
    byId("key-wrong").hidden = !wrongCells.length;
    byId("key-waiting").hidden = !timeline.steps.some((step) => step.waiting.length);
    byId("key-called").hidden = !timeline.frames.some((frame) => frame.cell);
  }

  function show(number) {
    at = number;
    const step = timeline.steps[at];
    const [stack, symbols] = [timeline.stack(step), timeline.board(at)];
    const holdsItsLast = ([row, col]) => symbols[row * board.cols + col] === call.actual[row]?.[col];
    const isWritten = ([row, col]) => at === timeline.last || at === call.fault || call.actual[row]?.[col] !== call.board[row][col];
    board.draw(symbols, {
      clicked: [call.click],
      waiting: step.waiting,
      called: stack.map((each) => each.frame.cell),
      current: [step.current],
      latest: step.writes.map((write) => write.cell),
      wrong: wrongCells.filter((cell) => holdsItsLast(cell) && isWritten(cell)),
    });
    reveal(step.writes[0]?.cell ?? step.current ?? call.click);
    showLine(step.line);
    showState(step, stack);
    byId("action").textContent = action(step);
    byId("scrub").value = at;
    const counted = (step) => (call.skipped + step - timeline.first + 1).toLocaleString("en");
    byId("counter").textContent = `${counted(at)} of ${counted(timeline.last)}`;
    for (const [id, move] of Object.entries(moves)) byId(id)?.setAttribute("aria-disabled", !timeline.has(move()) || move() === at);
  }

  function showLine(number) {
    const [code, line] = [byId("code"), lines[number - 1]];
    code.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!line) return;
    line.setAttribute("aria-current", "step");
    const top = line.offsetTop - code.scrollTop;
    if (top < 20 || top + line.offsetHeight > code.clientHeight - 20) code.scrollTop = line.offsetTop - code.clientHeight / 2;
  }

  function showState(step, stack) {
    const variables = timeline.variables(step).flatMap(([name, text, isChanged]) => [
      element("dt", "", name),
      element("dd", openValues.has(name) ? "is-open" : "", isChanged ? element("mark", "", text) : text),
    ]);
    byId("variables").replaceChildren(...variables);
    const values = [...byId("variables").querySelectorAll("dd")];
    for (const value of values.filter((each) => each.className || each.scrollHeight > each.clientHeight + 1)) makeOpenable(value);

    const entry = (each) => element("li", "", each.frame.signature, element("small", "faint", ` line ${each.line}`));
    const entries = stack.slice(0, showsEveryCall ? Infinity : SHOWN_CALLS).map(entry);
    if (stack.length > SHOWN_CALLS) {
      const more = element("button", "", showsEveryCall ? "Show fewer" : `Show ${stack.length - SHOWN_CALLS} more`);
      more.onclick = () => {
        showsEveryCall = !showsEveryCall;
        showState(step, stack);
      };
      entries.push(element("li", "", more));
    }
    byId("calls").replaceChildren(...entries);
    const [prints, text] = [byId("prints"), timeline.printed(at)];
    const tail = (text.length > SHOWN_PRINTS ? "…" : "") + text.slice(-SHOWN_PRINTS);
    if (prints.textContent !== tail) {
      prints.textContent = tail;
      prints.scrollTop = prints.scrollHeight;
    }
  }

  // A long value is cut short until it is clicked or tapped.
  function makeOpenable(value) {
    const name = value.previousSibling.textContent;
    const toggle = () => (value.classList.toggle("is-open") ? openValues.add(name) : openValues.delete(name));
    value.classList.add("is-long");
    Object.assign(value, { tabIndex: 0, title: "Show all of it, or less", onclick: toggle });
    value.addEventListener("keydown", (event) => event.key === "Enter" && toggle());
  }

  function action({ line, writes, current }) {
    if (writes.length > 1) return `Line ${line} writes ${writes.length} cells.`;
    if (writes.length) {
      const [{ cell, symbol, spelt }] = writes;
      const right = call.expected[cell[0]][cell[1]];
      return `Line ${line} writes ${spelt} at ${cellName(cell)}.` + (call.isRight || symbol === right ? "" : ` The answer has '${right}' there.`);
    }
    if (!current) return `Line ${line}.`;
    const isOff = call.board[current[0]]?.[current[1]] === undefined;
    return `Line ${line} works on ${cellName(current)}${isOff ? ", which is off the board" : ""}.`;
  }

  function go(number, otherwise) {
    pause();
    if (timeline.has(number)) show(number);
    else if (otherwise) byId("action").textContent = otherwise;
    if (timeline.has(number)) bookmark = timeline.bookmark(at);
  }

  function pause() {
    if (timer) bookmark = timeline.bookmark(at);
    timer = clearInterval(timer);
    byId("play").textContent = "Play";
  }

  // A long recording goes faster, so that none takes much more than half a minute.
  function playOrPause() {
    if (timer) return pause();
    if (at === timeline.last) show(timeline.first);
    const milliseconds = Math.min(250, Math.max(40, 30000 / timeline.steps.length));
    const stride = Math.ceil((timeline.steps.length * milliseconds) / 30001);
    byId("play").textContent = "Pause";
    timer = setInterval(() => {
      show(Math.min(timeline.last, at + stride));
      if (at === timeline.last) pause();
    }, milliseconds);
  }

  for (const [id, move] of Object.entries(moves)) byId(id)?.addEventListener("click", () => go(move()));
  byId("play").addEventListener("click", playOrPause);
  byId("scrub").addEventListener("input", (event) => go(Number(event.target.value)));
  document.addEventListener("keydown", (event) => {
    const isForARadio = event.target.matches("[type=radio]") && /^Arrow| /.test(event.key);
    const isTyping = isForARadio || event.target.matches("textarea, select, [type=number]");
    if (!timeline?.steps.length || isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " " && !event.target.matches("button, summary")) playOrPause();
    else if (Object.hasOwn(keys, event.key)) go(moves[keys[event.key]]());
    else return;
    event.preventDefault();
  });
  return { load, annotate };
})();
