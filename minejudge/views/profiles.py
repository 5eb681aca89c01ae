"""A profile in the terminal."""

from minejudge.results.profile import Profile
from minejudge.views import words
from minejudge.views.terminal import Terminal

HOTTEST = 5
HOT = 0.1
NOTICEABLE = 0.005


def show_profile(out: Terminal, profile: Profile, source: str) -> None:
    lines = source.rstrip("\n").split("\n")
    board = f"{profile.family} {profile.size}x{profile.size}"
    out.say(f"{words.one_line(profile.solution)} on {board}: the hottest lines", "bold")
    ranked = sorted(profile.lines + profile.helper_lines, key=lambda each: -each.share)
    for each in ranked[:HOTTEST]:
        code = f"in {each.file}" if each.file else "".join(lines[each.line - 1 : each.line]).strip()
        out.clipped(f"{each.share:6.1%}  line {each.line:<4} {code}", _style(each.share))
    out.say()
    shares = {each.line: each.share for each in profile.lines}
    for number, code in enumerate(lines, 1):
        share = shares.get(number, 0)
        margin = f"{share:6.1%}" if share >= NOTICEABLE else ""
        out.clipped(f"{margin:6} {number:4}  {code.expandtabs(4)}".rstrip(), _style(share))
    out.say("\nA line's share leaves out the solution's own functions that it calls.", "dim")
    out.say("The profiler slows short lines the most, so check a change with `compare`.", "dim")
    for note in profile.left_out:
        out.say(f"Warning: it ran without part of its code. {note}", "yellow", hang=2)


def _style(share: float) -> str:
    if share >= HOT:
        return "bold red"
    return "" if share >= NOTICEABLE else "dim"
