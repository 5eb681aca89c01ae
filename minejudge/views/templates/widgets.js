// Small parts of the step page and the workbench. Users' text only ever goes in as text.
const byId = (id) => document.getElementById(id);
const cellName = ([row, col]) => `[${row}, ${col}]`;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// The judge's sentences quote code in backticks.
function prose(text) {
  const parts = text.split("`");
  return parts.length % 2 ? parts.map((part, at) => (at % 2 ? element("code", "", part) : part)) : [text];
}

// Makes `items` one stop for Tab. The arrows move among them, and a click or Enter picks one.
function choosable(holder, items, perRow, pick) {
  let current = 0;
  items.forEach((item, at) => Object.assign(item, { tabIndex: at ? -1 : 0, role: "button" }));
  const placeOf = (event) => items.indexOf(event.target.closest("[role=button]"));
  holder.onmousedown = (event) => { // Nothing keeps the focus, so that the keys step again.
    event.preventDefault();
    document.activeElement?.blur();
  };
  holder.onclick = (event) => placeOf(event) >= 0 && pick(placeOf(event), event);
  holder.onkeydown = (event) => {
    const sideways = perRow > 1 ? { ArrowLeft: -1, ArrowRight: 1 } : {};
    const move = { ArrowUp: -perRow, ArrowDown: perRow, ...sideways }[event.key];
    if (event.key === "Enter") pick(current, event);
    else if (!move) return;
    else if (items[current + move]) {
      items[current].tabIndex = -1;
      current += move;
      Object.assign(items[current], { tabIndex: 0 }).focus();
    }
    event.preventDefault();
  };
}

class BoardView {
  constructor(holder, rows, cols, pick) {
    this.holder = holder;
    this.cols = cols;
    this.cells = Array.from({ length: rows * cols }, () => element("i", ""));
    this.looks = [];
    const every = Math.max(rows, cols) > 16 ? 5 : 1;
    const number = (n) => element("small", "", n % every ? "" : n);
    const parts = [element("small", ""), ...Array.from({ length: cols }, (_, col) => number(col))];
    for (let row = 0; row < rows; row++) parts.push(number(row), ...this.cells.slice(row * cols, (row + 1) * cols));
    holder.className = "board fitted";
    holder.parentElement.style.setProperty("--cols", cols + 1);
    holder.parentElement.style.setProperty("--largest", `${Math.min(2.3, Math.max(1, 19 / Math.max(rows, cols)))}rem`);
    holder.replaceChildren(...parts);
    if (pick) choosable(holder, this.cells, cols, (at, event) => pick(this.cellAt(at), event));
  }

  cellAt(at) {
    return [Math.floor(at / this.cols), at % this.cols];
  }

  // Scrolls a board that is larger than its box, and never the page, so that this cell can be seen.
  reveal([row, col] = []) {
    const [cell, box] = [col >= 0 && col < this.cols && this.cells[row * this.cols + col], this.holder];
    if (!cell) return;
    const [left, top, margin] = [cell.offsetLeft - box.scrollLeft, cell.offsetTop - box.scrollTop, 2 * cell.offsetWidth];
    if (left < margin || left > box.clientWidth - margin) box.scrollLeft = cell.offsetLeft - box.clientWidth / 2;
    if (top < margin || top > box.clientHeight - margin) box.scrollTop = cell.offsetTop - box.clientHeight / 2;
  }

  // `marks` gives the cells of each CSS class. Only cells that change are touched.
  draw(symbols, marks) {
    const classes = [];
    for (const [name, cells] of Object.entries(marks)) {
      for (const [row, col] of cells.filter((cell) => cell && cell[1] >= 0 && cell[1] < this.cols)) {
        (classes[row * this.cols + col] ??= new Set()).add(name);
      }
    }
    this.cells.forEach((cell, at) => {
      const [symbol, names] = [symbols[at] ?? "?", classes[at] ? [...classes[at]].join(" ") : ""];
      if (this.looks[at] === symbol + names) return;
      this.looks[at] = symbol + names;
      cell.className = names;
      cell.dataset.cell = symbol;
      const face = { E: "", B: "", M: "✹", X: "✹" }[symbol] ?? symbol.slice(0, 2);
      cell.textContent = classes[at]?.has("wrong") ? face || symbol : face;
      cell.title = `${cellName(this.cellAt(at))} ${symbol}`;
    });
    const box = this.holder;
    box.parentElement.classList.toggle("scrolls", box.scrollWidth > box.clientWidth + 2 || box.scrollHeight > box.clientHeight + 2);
  }
}
