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
    };
    for (const event of ["mouseenter", "focus", "click"]) strip.addEventListener(event, show);
    strip.addEventListener("blur", hide);
  }
  chart.addEventListener("mouseleave", hide);
}
