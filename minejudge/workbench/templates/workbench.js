// Keeps the step page true to the file on disk, and to the board that the user has chosen.
(() => {
  const LOOK_MILLISECONDS = 150;
  const STOPPED = "The workbench has stopped. Run `watch --web` again, and open the address that it prints.";
  let state = { solutions: [], error: "" };
  let chosen = decodeURIComponent(location.hash.slice(1));
  let ownBoard = null; // While this is null, the page shows the failing board.
  let shown = null; // The call that the stepper has.
  let asked = ""; // What was last asked for, so that each thing is asked for once.
  let problems = { server: "", call: "" };
  let isTrying = false;
  let listed = "";
  let search = null; // Whose repair is shown, and of which save.

  const solution = () => state.solutions.find((each) => each.name === chosen);
  const positionOf = ({ board, click }) => ({ board, click });
  const say = (text) => (byId("said").textContent = text);

  async function ask(path, body) {
    const request = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`/${path}?token=${token}`, request).catch(() => Promise.reject(new Error(STOPPED)));
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  async function look() {
    try {
      state = await ask("state");
      problems.server = "";
      const isSettled = state.solutions.length === 1 || state.solutions.every((each) => !each.isGrading);
      if (!solution() && isSettled) chosen = (state.solutions.find((each) => !each.isAccepted) ?? state.solutions[0])?.name;
    } catch (error) {
      problems.server = error.message;
    }
    update();
    setTimeout(look, problems.server ? 10 * LOOK_MILLISECONDS : LOOK_MILLISECONDS);
  }

  function update() {
    const now = solution();
    drawSolutions();
    const problem = problems.server || now?.trouble || state.error || problems.call;
    if (byId("banner").textContent !== problem) byId("banner").textContent = problem;
    byId("banner").hidden = !problem;
    byId("work").classList.toggle("is-stale", Boolean(problem));
    if (search && (search.name !== chosen || search.save !== now?.save)) search = null;
    byId("repair").hidden = !search;
    byId("repair").querySelector("progress")?.setAttribute("value", now?.searched ?? 0);
    byId("explain").disabled = !now || now.isAccepted || Boolean(search?.isRunning);
    byId("save").disabled = !shown;
    if (now && !now.trouble && !problems.server && !isTrying) record(now);
  }

  function drawSolutions() {
    const looks = state.solutions.map((each) => {
      if (each.trouble || each.isGrading) return [each.name, "faint", each.trouble ? "No verdict" : "Grading…"];
      return [each.name, each.isAccepted ? "good" : "bad", each.verdict];
    });
    if (listed === JSON.stringify([looks, chosen])) return;
    listed = JSON.stringify([looks, chosen]);
    const holder = byId("solutions");
    while (holder.children.length < looks.length) holder.append(element("button", ""));
    looks.forEach(([name, tone, verdict], at) => {
      const button = holder.children[at];
      button.replaceChildren(element("span", "", name), element("small", tone, verdict));
      button.setAttribute("aria-pressed", name === chosen);
      button.onclick = () => {
        chosen = name;
        history.replaceState(null, "", `#${encodeURIComponent(name)}`);
        update();
      };
    });
  }

  // A save is recorded at once on the board that is shown, and again if its grade finds another.
  async function record(now) {
    const isSameFile = shown?.of === now.name;
    if (!ownBoard && now.isGrading && !isSameFile) return;
    const followsTheGrade = !ownBoard && (now.hasABoard || !isSameFile);
    const position = followsTheGrade ? {} : (ownBoard ?? positionOf(shown));
    const question = JSON.stringify([now.name, now.save, position]);
    if (question === asked) return;
    [asked, isTrying] = [question, true];
    try {
      take({ ...(await ask("try", { name: now.name, ...position })), of: now.name });
    } catch (error) {
      problems.call = error.message;
    }
    isTrying = false;
    update();
  }

  function take(call) {
    const isSameFile = shown?.of === call.of;
    problems.call = "";
    if (!call.loads && isSameFile && shown.loads) {
      problems.call = `${call.name} does not load just now. ${call.findings.join(" ")}\nBelow is the last version that did.`;
      return;
    }
    const isSameBoard = isSameFile && JSON.stringify(positionOf(call)) === JSON.stringify(positionOf(shown));
    stepper.load((shown = call), isSameBoard);
  }

  function useBoard(position, note = "") {
    ownBoard = position && positionOf(position);
    say(note);
    update();
  }

  const drawing = drawingBoard(useBoard);
  let stored = [];
  const sources = {
    failing: () => useBoard(null),
    draw() {
      const position = ownBoard ?? shown ?? { board: Array(5).fill("EEEEE"), click: [0, 0] };
      drawing.start(position);
      useBoard(position);
    },
    async paste() {
      const text = byId("pasted").value;
      const read = text.trim() && (await ask("read", { text }));
      if (read && text === byId("pasted").value) useBoard(read, read.note);
    },
    async stored() {
      stored = (await ask("cases")).cases;
      const label = ({ name, board }) => `${name} (${board.length}x${board[0].length})`;
      const before = Math.max(0, byId("stored").selectedIndex);
      byId("stored").replaceChildren(...stored.map((each) => new Option(label(each))));
      byId("stored").selectedIndex = before;
      useBoard(stored[before]);
    },
  };

  function showRepair({ findings, diff }) {
    const tones = { "+": "good", "-": "bad", "@": "faint" };
    const lines = diff.split("\n").slice(2).map((line) => element("span", tones[line[0]] ?? "", line));
    const change = element("details", "", element("summary", "", "Show the change"), element("pre", "", ...lines));
    byId("repair").replaceChildren(...findings.map((text) => element("p", "", text)), diff ? change : "");
  }

  async function explain() {
    const mine = (search = { name: chosen, save: solution().save, isRunning: true });
    byId("repair").replaceChildren(element("p", "", "Searching for a small change that makes it pass… ", element("progress", "")));
    const found = await ask("explain", { name: chosen }).catch((error) => ({ findings: [error.message], diff: "" }));
    mine.isRunning = false;
    if (search === mine) showRepair(found);
  }

  function on(id, type, action) {
    byId(id).addEventListener(type, async (event) => {
      try {
        await action(event);
      } catch (error) {
        say(error.message);
      }
    });
  }

  on("sources", "change", ({ target }) => {
    for (const pane of document.querySelectorAll("[data-source]")) pane.hidden = pane.dataset.source !== target.value;
    return sources[target.value]();
  });
  on("pasted", "input", sources.paste);
  on("stored", "change", ({ target }) => useBoard(stored[target.selectedIndex]));
  on("save", "click", async () => say((await ask("save", ownBoard ?? positionOf(shown))).message));
  on("explain", "click", explain);
  look();
})();
