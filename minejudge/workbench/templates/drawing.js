// The board that the user draws. `changed` is given its rows and its click.
function drawingBoard(changed) {
  const SHARE_OF_MINES = 0.12;
  let rows, cols, symbols, click, view;

  function start(position) {
    [rows, cols] = [position.board.length, position.board[0].length];
    [symbols, click] = [[...position.board.join("")], position.click];
    [byId("rows").value, byId("cols").value] = [rows, cols];
    view = new BoardView(byId("drawing"), rows, cols, place);
    view.draw(symbols, { clicked: [click], hand: [click] });
  }

  // Any change hides the whole board again, as its old digits would no longer be true.
  function redraw(height, width, isAMine) {
    const row = (r) => Array.from({ length: width }, (_, c) => (isAMine(r, c) ? "M" : "E")).join("");
    const position = {
      board: Array.from({ length: height }, (_, r) => row(r)),
      click: [Math.min(click[0], height - 1), Math.min(click[1], width - 1)],
    };
    if (height !== rows || width !== cols) start(position);
    symbols = [...position.board.join("")];
    view.draw(symbols, { clicked: [click], hand: [click] });
    changed(position);
  }

  const wasAMine = (r, c) => c < cols && "MX".includes(symbols[r * cols + c]);

  function place([row, col]) {
    const isTheClick = byId("places-click").checked;
    if (isTheClick) click = [row, col];
    redraw(rows, cols, (r, c) => wasAMine(r, c) !== (!isTheClick && r === row && c === col));
  }

  for (const id of ["rows", "cols"]) {
    byId(id).addEventListener("input", () => {
      const sides = [byId("rows"), byId("cols")];
      if (sides.every((side) => side.value && side.reportValidity())) redraw(...sides.map((side) => side.valueAsNumber), wasAMine);
    });
  }
  byId("scatter").addEventListener("click", () => {
    redraw(rows, cols, (r, c) => String([r, c]) !== String(click) && Math.random() < SHARE_OF_MINES);
  });
  return { start };
}
