"""A lone solution's standing among the model solutions, in the terminal."""

from collections import Counter
from pathlib import Path

from minejudge.files.workspace import shown
from minejudge.kata.english import plural
from minejudge.languages.registry import PYTHON
from minejudge.results.comparison import Change, Row, Standing
from minejudge.results.model import Report
from minejudge.results.solution import SolutionResult
from minejudge.timing import profiling
from minejudge.views import comparing, words
from minejudge.views.terminal import Terminal
from minejudge.views.timings import CANNOT_TELL, steepest

_PLACES: dict[Change, str] = {
    "slower": "behind",
    "faster": "ahead of",
    "same": "too close to call with",
}


def show_standing(out: Terminal, report: Report, last: Standing | None, program: str) -> None:
    """Show the table the first time, and when a real change has moved it. Otherwise one line."""
    standing = report.standing
    if standing is None or not (result := report.solution(standing.solution)):
        return
    if last and standing.places and (standing.places == last.places or _is_as_fast(report)):
        out.say(_in_one_line(standing))
        return
    _show_table(out, standing)
    if result.timing.beyond_the_kata or steepest(result):  # It has been told what to run next.
        return
    if profiling.FAMILY in result.timing.growth:
        growth = result.timing.growth_words[profiling.FAMILY]
        out.say(f"Its time, as {profiling.FAMILY} boards grow: {growth}.")
    advice, command = _next_step(result, standing)
    out.say(f"Next, {advice}:", "dim")
    out.verbatim(f"{program} {command}", indent=2)


def _is_as_fast(report: Report) -> bool:
    """Whether the solution was raced against its last version, and no change was found."""
    summaries = [summary for race in report.races for summary in race.solutions]
    return bool(summaries) and not any(one.faster or one.is_worse for one in summaries)


def _in_one_line(standing: Standing) -> str:
    counts = Counter(standing.places.values())
    places = [f"{word} {counts[change]}" for change, word in _PLACES.items() if change in counts]
    return f"Among {plural(counts.total(), 'model solution')}: {', '.join(places)}."


def _show_table(out: Terminal, standing: Standing) -> None:
    name, rows = words.one_line(standing.solution), [r for one in standing.rivals for r in one.rows]
    if not rows:
        why = (
            "it finished no board that they did" if standing.rivals else "its language has no other"
        )
        out.say(f"\n{name} has no standing among the model solutions, as {why}.", "dim")
        return
    families, size = list(dict.fromkeys(row.family for row in rows)), rows[0].size
    out.say(f"\n{name} beside the model solutions, by a quick look at {size}x{size} boards", "bold")
    cells = []
    for rival in standing.rivals:
        said = {row.family: _beside(row) for row in rival.rows}
        cells.append([rival.name, *(said.get(family, "not timed") for family in families)])
    out.table(["against", *(f">{family}" for family in families)], cells)


def _beside(row: Row) -> str:
    if row.ratio and comparing.has_changed(row):
        return comparing.times(row.ratio)
    return "about level" if row.conclusive else CANNOT_TELL


def _next_step(result: SolutionResult, standing: Standing) -> tuple[str, str]:
    """Choose a command for a tuner, with words for what it does."""
    path = words.path_argument(result)
    ahead = [rival for rival in standing.rivals if rival.overall.change == "slower"]
    if not ahead:
        return "time it on every kind of board", f"bench {path}"
    if len(ahead) == len(standing.rivals):
        return "see which lines take the time", f"profile {path}"
    rival = ahead[0]
    is_known_by_name = result.file.language == PYTHON.name and "/" not in rival.name
    other = rival.name if is_known_by_name else words.quoted(shown(Path(rival.path)))
    return f"race {rival.name}, whose idea is in docs/approaches.md", f"compare {path} {other}"
