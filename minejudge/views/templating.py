"""The Jinja set-up for every page. Users' text is escaped in all of them."""

from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from minejudge.kata import english
from minejudge.views import words

MARK = '<meta name="generator" content="minejudge">'


def templates() -> jinja2.Environment:
    """The Jinja environment. It finds a template in the `templates/` folder of any package."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(sorted(Path(__file__).parents[1].glob("*/templates"))),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: words.safe(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["prose"] = _prose
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(words=words, english=english, mark=Markup(MARK))
    return environment


def _prose(text: str) -> Markup:
    """Escape one of the judge's sentences, and set what it quotes in backticks as code."""
    parts = words.safe(text).split("`")
    if len(parts) % 2 == 0:
        return escape(words.safe(text))
    pieces = (
        Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts)
    )
    return Markup().join(pieces)
