// Plays back each solution's writes, all in step.
(() => {
  const [button, scrub, step] = ["play", "scrub", "step"].map((id) => document.getElementById(id));
  const floods = [...document.querySelectorAll("[data-order]")].map((figure) => {
    const cells = [...figure.querySelectorAll("[data-cell]")];
    const start = cells.map((cell) => cell.dataset.cell);
    return { figure, cells, start, cols: Number(figure.dataset.cols), order: JSON.parse(figure.dataset.order) };
  });
  const last = Math.max(0, ...floods.map((flood) => flood.order.length));
  let timer = null;

  function show(writes) {
    scrub.value = writes;
    step.textContent = `${writes} of ${last} writes`;
    for (const { figure, cells, start, cols, order } of floods) {
      figure.querySelector(".finished").hidden = writes < order.length;
      const symbols = [...start];
      for (const [row, col, symbol] of order.slice(0, writes)) symbols[row * cols + col] = symbol;
      const [row, col] = order[writes - 1] ?? [];
      cells.forEach((cell, at) => {
        cell.dataset.cell = symbols[at];
        cell.textContent = "EB".includes(symbols[at]) ? "" : symbols[at];
        cell.classList.toggle("latest", at === row * cols + col);
      });
    }
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }

  function play() {
    if (Number(scrub.value) === last) show(1);
    button.textContent = "Pause";
    const stride = Math.ceil(last / 300);
    timer = setInterval(() => {
      show(Math.min(last, Number(scrub.value) + stride));
      if (Number(scrub.value) === last) pause();
    }, 50);
  }

  button.addEventListener("click", () => (timer ? pause() : play()));
  scrub.addEventListener("input", () => {
    pause();
    show(Number(scrub.value));
  });
  addEventListener("pageshow", () => show(Number(scrub.value))); // After Back, a browser may restore the slider.
  scrub.max = last;
  show(1);
})();
