// The board that the user draws. `changed` is given its position.
//
// The mines and the click are kept apart from the size, so that a board that shrinks and grows
// again, as while "10" is being typed, loses none of them.
function drawingBoard(changed) {
  const SHARE_OF_MINES = 0.12;
  let drawn = remembered("drawing", null); // Its position, and every mine and the click at any size.
  let view;

  function start(position) {
    if (!drawn) {
      const cells = position.board.flatMap((row, r) => [...row].map((symbol, c) => [symbol, `${r},${c}`]));
      drawn = { position, click: position.click, mines: cells.filter(([symbol]) => "MX".includes(symbol)).map(([, cell]) => cell) };
    }
    [byId("rows").value, byId("cols").value] = [drawn.position.board.length, drawn.position.board[0].length];
    show();
  }

  function show() {
    const { board, click } = drawn.position;
    if (view?.cols !== board[0].length || view.cells.length !== board.length * view.cols) {
      view = new BoardView(byId("drawing"), board.length, board[0].length, place);
    }
    view.draw([...board.join("")], { clicked: [click], current: [click] });
    remember("drawing", drawn);
    changed(drawn.position);
  }

  // Any change hides the whole board again, as its old digits would no longer be true.
  function redraw(height = drawn.position.board.length, width = drawn.position.board[0].length) {
    const mines = new Set(drawn.mines);
    const row = (r) => Array.from({ length: width }, (_, c) => (mines.has(`${r},${c}`) ? "M" : "E")).join("");
    drawn.position = {
      board: Array.from({ length: height }, (_, r) => row(r)),
      click: [Math.min(drawn.click[0], height - 1), Math.min(drawn.click[1], width - 1)],
    };
    show();
  }

  function place(cell) {
    const others = drawn.mines.filter((mine) => mine !== String(cell));
    if (byId("places-click").checked) drawn.click = cell;
    else drawn.mines = others.length < drawn.mines.length ? others : [...others, String(cell)];
    redraw();
  }

  for (const id of ["rows", "cols"]) {
    byId(id).addEventListener("input", () => {
      const sides = [byId("rows"), byId("cols")];
      if (sides.every((side) => side.value && side.reportValidity())) redraw(...sides.map((side) => side.valueAsNumber));
    });
  }
  byId("scatter").addEventListener("click", () => {
    const cells = view.cells.map((_, at) => String(view.cellAt(at)));
    drawn.mines = cells.filter((cell) => cell !== String(drawn.position.click) && Math.random() < SHARE_OF_MINES);
    redraw();
  });
  return { start };
}
