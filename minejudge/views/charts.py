"""Line charts as inline SVG, in the page's colours so that they follow its theme."""

import io
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from minejudge.results.units import rough_duration

# Each series has a shape as well as a colour: matplotlib's name for it, and the legend's glyph.
MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼", "P": "✚", "*": "★", "X": "✖"}
_INK, _GRID = "#0000f0", "#0000f1"  # Stand-ins for CSS variables, which matplotlib cannot write.
_MOST_TICKS = 6


class Point(NamedTuple):
    x: float
    seconds: float
    low: float
    high: float


def time_chart(
    name: str, series: Mapping[int, Sequence[Point]], ticks: Mapping[float, str], *, log_x: bool
) -> Markup:
    """`series` is keyed by each solution's place in the legend. No user's text goes in."""
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": name}):
        figure = Figure(figsize=(3.4, 2.3))
        axes = figure.add_axes((0.18, 0.12, 0.77, 0.85), facecolor="none", yscale="log")
        for place, points in series.items():
            xs, times, lows, highs = zip(*points, strict=True)
            colour = f"#00000{place}"
            axes.plot(
                xs, times, color=colour, marker=list(MARKERS)[place], markersize=4, linewidth=1.4
            )
            axes.vlines(xs, lows, highs, color=colour, linewidth=1)
        if log_x:
            axes.set_xscale("log")
        shown = sorted(ticks)[:: 1 + (len(ticks) - 1) // _MOST_TICKS]
        axes.set_xticks(shown, [ticks[x] for x in shown])
        bottom, top = axes.get_ylim()
        axes.set_ylim(bottom / 1.3, top * 1.3)
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if top < 50 * bottom else (1,)))
        axes.yaxis.set_major_formatter(FuncFormatter(_tick))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_minor_locator(NullLocator())
        axes.tick_params(length=0, labelsize=9, labelcolor=_INK)
        axes.grid(color=_GRID)
        axes.set_frame_on(False)
        svg = io.StringIO()
        figure.savefig(svg, format="svg", transparent=True)
    return Markup(_inline(svg.getvalue()))


def _tick(seconds: float, _: int) -> str:
    return rough_duration(seconds)


def _inline(svg: str) -> str:
    box = re.search(r'viewBox="[^"]*"', svg)
    body = svg.partition("</defs>")[2]  # Past the prologue, the metadata and a global style rule.
    body = (
        re.sub(r'<g id="[^"]*"', "<g", body)
        .replace(_INK, "var(--faint)")
        .replace(_GRID, "var(--line)")
    )
    body = re.sub(r"#00000(\d)", r"var(--series-\1)", body)
    body = re.sub(r"font-family:[^;\"]*;?", "", body)
    return f'<svg {box[0] if box else ""} role="img" aria-label="chart of time">{body}'
