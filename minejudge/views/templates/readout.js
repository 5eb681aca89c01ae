// A chart's exact times, for the column that is pointed at, tapped or tabbed to.
for (const chart of document.querySelectorAll(".chart")) {
  const readout = chart.querySelector(".readout");
  const hide = () => (readout.hidden = true);
  for (const strip of chart.querySelectorAll(".strip")) {
    const times = strip.textContent;
    strip.replaceChildren(); // Or the browser would show its own tip as well.
    strip.setAttribute("aria-label", times);
    const show = () => {
      readout.textContent = times;
      readout.hidden = false;
      // It goes below the chart, or else above it, or else as near as the window allows.
      const [box, height] = [chart.getBoundingClientRect(), readout.offsetHeight];
      const fitting = [box.bottom, box.top - height].find((top) => top >= 0 && top + height <= innerHeight);
      readout.style.top = `${(fitting ?? Math.max(0, innerHeight - height)) - box.top}px`;
    };
    for (const event of ["mouseenter", "focus", "click"]) strip.addEventListener(event, show);
    strip.addEventListener("blur", hide);
  }
  chart.addEventListener("mouseleave", hide);
}

// A link to a chart's figures opens the table that they are folded into.
for (const link of document.querySelectorAll("figcaption a[href^='#figures-']")) {
  link.addEventListener("click", () => document.getElementById(link.hash.slice(1))?.closest("details")?.setAttribute("open", ""));
}

// Nothing can be unfolded on paper.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
