"""From a file as its author keeps it to the code in it, and that code's language."""

from pathlib import Path
from typing import NamedTuple

from minejudge.files import documents, pasted_code
from minejudge.languages import registry
from minejudge.languages.language import Language

NOTEBOOK = ".ipynb"
DOCUMENTS = (NOTEBOOK, ".md", ".markdown", ".txt")


class Extract(NamedTuple):
    text: str  # Each line is where it was in the file; a notebook's count through its code cells.
    language: Language


def extract(path: Path, text: str) -> Extract:
    """Raises InputError for a broken notebook. Where nothing tells the language, it is Python."""
    language = registry.by_suffix(path)
    if path.suffix.lower() == NOTEBOOK:
        text, label = documents.notebook_code(text)
        language = registry.by_label(label)
    elif documents.has_fence(text):
        text, language = _out_of_markdown(text, language)
    text = _tidy(text)
    return Extract(text, language or registry.by_content(text) or registry.PYTHON)


def _tidy(text: str) -> str:
    text = pasted_code.without_html_escapes(text)
    text = pasted_code.without_line_numbers(text)
    text = pasted_code.without_prompts(text)
    return pasted_code.without_quotation_marks(text)


def _out_of_markdown(text: str, language: Language | None) -> tuple[str, Language | None]:
    """The blocks in the language of the last one that holds a solution, if one does."""
    if language and language.is_whole(text):  # The fence is in a comment or a docstring.
        return text, language
    blocks = documents.markdown_blocks(text)
    solving = [(block, found) for block in blocks if (found := _language_of(block))]
    solving = [(block, found) for block, found in solving if language in (None, found)]
    if not solving:
        return text, language
    last, chosen = solving[-1]
    rivals = [block for block, found in solving if found is not chosen]

    def is_wanted(block: documents.Block) -> bool:
        is_ours = not block.label or block.label in chosen.labels
        return block is last or (is_ours and block not in rivals)

    return documents.only(blocks, is_wanted), chosen


def _language_of(block: documents.Block) -> Language | None:
    code, labelled = _tidy(block.text), registry.by_label(block.label)
    if labelled and labelled.is_written_in(code):
        return labelled
    fallback = labelled if labelled and labelled.defines_solution(code) else None
    return registry.by_content(code) or fallback  # People label a fence with whatever colours it.
