// Keeps the step page true to the disk, and to the board that the user has chosen.
//
// What should be shown follows from the server's state and the user's choices alone. `update` works
// that out as a question. Whatever is on the page is out of date unless it answers that question.
(() => {
  const LOOK_MILLISECONDS = 120;
  const STOPPED = "The workbench has stopped. Run `watch --web` again, and open the address that it prints.";
  const page = Math.random().toString(36).slice(2);
  let state = { solutions: [], error: "" };
  let serverProblem = "";
  let wanted = decodeURIComponent(location.hash.slice(1)); // The solution that the user has picked.
  let chosen = ""; // That one, or another while it is not there.
  let gone = ""; // The solution that the status line reports as gone, until something else is said.
  let source = remembered("source", "failing");
  let own = {}; // Unless the source is the failing board: a `position`, or the `problem` with it.
  let asked = ""; // The latest question.
  let answer = {}; // To a `question`: perhaps with a `problem`, and then `shown` is older.
  let shown = null; // The call that the stepper has.
  let search = null; // Whose repair is shown, and of which version.
  let listed = "";
  let stored = { cases: [] };

  const solution = () => state.solutions.find((each) => each.name === chosen);
  const positionOf = ({ board, click }) => ({ board, click });
  const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

  function say(text, aboutTheLossOf = "") {
    byId("said").textContent = text;
    gone = aboutTheLossOf;
  }

  async function ask(path, body) {
    const request = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`/${path}?token=${token}&page=${page}`, request).catch(() => Promise.reject(new Error(STOPPED)));
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  async function look() {
    try {
      const isFirst = !state.example;
      state = await ask("state");
      serverProblem = "";
      if (isFirst || (source === "stored" && stored.version !== state.casesVersion)) await useSource(source);
    } catch (error) {
      serverProblem = error.message;
    }
    update();
    setTimeout(look, serverProblem ? 10 * LOOK_MILLISECONDS : LOOK_MILLISECONDS);
  }

  function choose() {
    const isThere = (name) => state.solutions.some((each) => each.name === name);
    if (isThere(gone)) say("");
    if (isThere(wanted)) return wanted;
    if (isThere(chosen)) return chosen;
    if (chosen) say(`${chosen} has been deleted, moved or renamed.`, chosen);
    wanted ||= chosen; // It is shown again if it comes back.
    const failing = state.solutions.find((each) => !each.isAccepted && !each.isGrading);
    const isSettled = state.solutions.length === 1 || state.solutions.every((each) => !each.isGrading);
    return (failing ?? (isSettled ? state.solutions[0] : null))?.name ?? "";
  }

  // A save is run at once on the board that is shown, and again if its grade finds another.
  function positionFor(now) {
    if (source !== "failing") return own.position;
    if (now.position) return positionOf(now.position);
    if (shown?.of === now.name) return positionOf(shown);
    return now.isGrading ? null : positionOf(state.example);
  }

  function update() {
    chosen = choose();
    const now = solution();
    const position = now && positionFor(now);
    const question = position && !now.trouble ? JSON.stringify([now.name, now.version, position]) : "";
    if (serverProblem || !question) asked = "";
    else if (question !== asked) record(now.name, position, question);

    const isAnswered = Boolean(question) && answer.question === question;
    const problem = serverProblem || now?.trouble || (source !== "failing" && own.problem) || (isAnswered && answer.problem);
    const isCurrent = isAnswered && !problem;
    drawBanner([problem, state.error].filter(Boolean).join("\n"));
    byId("work").classList.toggle("is-stale", !isCurrent);
    byId("work").classList.toggle("is-of-another-file", shown?.of !== chosen);
    byId("updating").hidden = isCurrent || Boolean(problem) || !state.solutions.length;
    byId("updating").textContent = shown?.of === chosen ? "Out of date: running…" : "Running…";
    if (isCurrent) stepper.annotate(fromTheGrade(now));

    if (search && (search.name !== chosen || search.version !== now?.version)) search = null;
    byId("repair").hidden = !search;
    byId("repair").querySelector("progress")?.setAttribute("value", now?.searched ?? 0);
    byId("explain").disabled = !now || now.isAccepted || now.isGrading || Boolean(now.trouble || search?.isRunning);
    byId("save").disabled = !position;
    drawSolutions();
  }

  // The grade's hint is about its own board. A failure that this call does not show is mentioned.
  function fromTheGrade(now) {
    const isItsBoard = now.position && isSame(positionOf(now.position), positionOf(shown));
    const isUnseen = shown.isRight && source === "failing" && now.message;
    return {
      hint: (isItsBoard && now.hint) || shown.ownHint,
      progress: now.progress,
      notes: [...shown.ownNotes, ...(isUnseen ? [`But when graded: ${now.message}`] : [])],
    };
  }

  function drawBanner(text) {
    if (byId("banner").dataset.text !== text) byId("banner").replaceChildren(...prose(text));
    byId("banner").dataset.text = text;
    byId("banner").hidden = !text;
  }

  function drawSolutions() {
    const looks = state.solutions.map((each) => {
      if (each.trouble || each.isGrading) return [each.name, "faint", each.trouble ? "No verdict" : "Grading…"];
      return [each.name, each.isAccepted ? "good" : "bad", each.verdict];
    });
    if (listed === JSON.stringify([looks, chosen])) return;
    listed = JSON.stringify([looks, chosen]);
    const holder = byId("solutions"); // Its buttons are reused, so that one keeps the focus.
    while (holder.children.length < looks.length) holder.append(element("button", ""));
    while (holder.children.length > looks.length) holder.lastChild.remove();
    looks.forEach(([name, tone, verdict], at) => {
      const button = holder.children[at];
      button.replaceChildren(element("span", "", name), element("small", tone, verdict));
      button.setAttribute("aria-pressed", name === chosen);
      button.onclick = () => {
        wanted = name;
        history.replaceState(null, "", `#${encodeURIComponent(name)}`);
        update();
      };
    });
  }

  // The server cancels this page's older request, whose answer is then ignored.
  async function record(name, position, question) {
    asked = question;
    const call = await ask("try", { name, ...position }).catch((error) => ({ problem: error.message }));
    if (asked !== question) return;
    answer = { question, problem: call.problem };
    const isSameFile = shown?.of === name;
    if (!call.problem && !call.loads && isSameFile && shown.loads) {
      answer.problem = `${call.name} does not load just now. ${call.findings.join(" ")}\nBelow is the last version that did.`;
    } else if (!call.problem) {
      const isSameBoard = isSameFile && isSame(positionOf(call), positionOf(shown));
      shown = { ...call, of: name, ownNotes: call.notes, ownHint: call.hint };
      byId("work").classList.remove("is-of-another-file"); // What is hidden cannot be scrolled.
      stepper.load(shown, isSameBoard);
    }
    update();
  }

  function useBoard(position, note = "") {
    own = { position: positionOf(position) };
    say(note);
    update();
  }

  function useNoBoard(problem) {
    own = { problem };
    say("");
    update();
  }

  const drawing = drawingBoard(useBoard);
  const sources = {
    failing: update,
    draw: () => drawing.start(positionOf(own.position ?? shown ?? state.example)),
    async paste() {
      const text = byId("pasted").value;
      remember("pasted", text);
      useNoBoard(text.trim() ? "" : "Paste a board and a click into the box.");
      const read = text.trim() && (await ask("read", { text }).catch((error) => ({ problem: error.message })));
      if (!read || source !== "paste" || text !== byId("pasted").value) return;
      if (read.problem) useNoBoard(`The paste cannot be used. ${read.problem}`);
      else useBoard(read, read.note);
    },
    async stored() {
      const version = state.casesVersion;
      const found = await ask("cases").catch((error) => ({ cases: [], problem: error.message }));
      stored = { ...found, version };
      if (source !== "stored") return;
      const label = ({ name, board }) => `${name} (${board.length}x${board[0].length})`;
      byId("stored").replaceChildren(...stored.cases.map((each) => new Option(label(each))));
      byId("stored").selectedIndex = Math.max(0, stored.cases.findIndex((each) => isSame(each, remembered("case", null))));
      if (stored.cases.length) useStoredCase();
      else useNoBoard(stored.problem ?? "There is no stored case that is small enough to show.");
    },
  };

  function useStoredCase() {
    const picked = stored.cases[byId("stored").selectedIndex];
    remember("case", picked);
    useBoard(picked);
  }

  function useSource(name) {
    remember("source", (source = name));
    document.querySelector(`[name=source][value=${name}]`).checked = true;
    for (const pane of document.querySelectorAll("[data-source]")) pane.hidden = pane.dataset.source !== name;
    say("");
    return sources[name]();
  }

  function showRepair({ findings, diff }) {
    const tones = { "+": "good", "-": "bad", "@": "faint" };
    const lines = diff.split("\n").slice(2).map((line) => element("span", tones[line[0]] ?? "", line));
    const change = element("details", "", element("summary", "", "Show the change"), element("pre", "", ...lines));
    byId("repair").replaceChildren(...findings.map((text) => element("p", "", ...prose(text))), diff ? change : "");
  }

  async function explain() {
    const mine = (search = { name: chosen, version: solution().version, isRunning: true });
    byId("repair").replaceChildren(element("p", "", "Searching for a small change that makes it pass… ", element("progress", "")));
    const found = await ask("explain", { name: chosen }).catch((error) => ({ findings: [error.message], diff: "" }));
    mine.isRunning = false;
    if (search === mine) showRepair(found);
  }

  async function save() {
    const saved = await ask("save", positionFor(solution())).catch((error) => error);
    say(saved.message);
  }

  byId("pasted").value = remembered("pasted", "");
  byId("sources").addEventListener("change", ({ target }) => useSource(target.value));
  byId("pasted").addEventListener("input", sources.paste);
  byId("stored").addEventListener("change", useStoredCase);
  byId("save").addEventListener("click", save);
  byId("explain").addEventListener("click", explain);
  look();
})();
