"""How long `play --no-guess` takes to deal, or to give up."""

from contextlib import suppress
from statistics import mean
from time import perf_counter

from minejudge.play.game import PRESETS, Game, IllegalMoveError

if __name__ == "__main__":
    for rows, cols, mines in [*PRESETS.values(), (16, 30, 130), (16, 30, 300), (99, 99, 2000)]:
        times, dealt = [], 0
        for seed in range(50 if mines < 100 else 3):
            start = perf_counter()
            with suppress(IllegalMoveError):
                Game.modern(rows, cols, mines, seed, True).open((seed % rows, 7 * seed % cols))
                dealt += 1
            times.append(perf_counter() - start)
        print(f"{rows}x{cols}, {mines} mines: {dealt} of {len(times)} dealt; ", end="")
        print(f"mean {mean(times):.2f} s, slowest {max(times):.2f} s", flush=True)
