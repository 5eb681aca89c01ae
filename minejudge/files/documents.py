"""The code in a notebook or in Markdown."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from minejudge.kata.errors import InputError

_FENCE = re.compile(r"(?m)^[ \t>*+\-\d.]{0,40}(?:```|~~~)")


class Block(NamedTuple):
    line: int  # The index of its first line in the document.
    text: str
    label: str  # What follows the fence, such as `python`.


def notebook_code(text: str) -> tuple[str, str]:
    """The code cells, one after another; and the notebook's language."""
    try:
        notebook = json.loads(text)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        sources = [
            "".join(cell.get("source") or cell.get("input") or "")
            for cell in cells
            if cell["cell_type"] == "code"
        ]
        label = str(notebook.get("metadata", {}).get("kernelspec", {}).get("language", ""))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not a whole notebook ({error.msg.lower()})") from None
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise InputError("not a notebook: it has no list of cells") from None
    code = "".join(source.removesuffix("\n") + "\n" for source in sources if source)
    return re.sub(r"(?m)^(?=%%?[a-z]|![a-z])", "# ", code.replace("\r\n", "\n")), label


def has_fence(text: str) -> bool:
    return bool(_FENCE.search(text))


def markdown_blocks(text: str) -> list[Block]:
    """Fenced code, wherever it stands: in a quotation or a list too."""
    from markdown_it import MarkdownIt

    blocks = []
    for token in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text):
        if token.type == "fence" and token.map:
            label = re.match(r"[\s{.]*([\w+#]*)", token.info.lower())
            blocks.append(Block(token.map[0] + 1, token.content, label[1] if label else ""))
    return blocks


def only(blocks: list[Block], wanted: Callable[[Block], bool]) -> str:
    """These blocks, each on its own lines of the document, with blank lines for all the rest."""
    lines: list[str] = []
    for block in filter(wanted, blocks):
        lines += [""] * (block.line - len(lines))
        lines += block.text.removesuffix("\n").split("\n")
    return "\n".join(lines) + "\n"
