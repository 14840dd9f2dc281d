"""The report as GitHub-flavoured Markdown."""

import html
import re

from reprise_analysis.render.document import (
    Block,
    Cell,
    Document,
    Facts,
    Fold,
    Grid,
    Picture,
    Text,
)
from reprise_analysis.render.text import one_line

# An underscore inside a word is not emphasis, and the names of metrics are full of them.
_MARKUP = re.compile(r"[\\`*\[\]|#~$@]|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])|:(?=//)|(?<=www)\.")
_LIST_MARKER = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))")


def escape(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", one_line(text).strip())
    return html.escape(_LIST_MARKER.sub(r"\1\\\2", text), quote=False)


def _cell(cell: Cell) -> str:
    parts = [escape(cell.text), cell.badge and f"**{cell.badge}**"]
    parts.append(cell.detail and f"({escape(cell.detail)})")
    parts.append(cell.code and f"<code>{escape(cell.code)}</code>")
    marks = f"<sup>({','.join(map(str, cell.marks))})</sup>" if cell.marks else ""
    return " ".join(part for part in parts if part) + marks


def _grid(grid: Grid) -> list[str]:
    header = [
        _cell(Cell(column.label, column.detail)) + (f": {part.lower()}" if part else "")
        for column, part in grid.leaves
    ]
    rule = ["--:" if column.numeric else "---" for column, _ in grid.leaves]
    rows = [header, rule, *([_cell(cell) for cell in row] for row in grid.rows)]
    return [
        grid.title and f"### {escape(grid.title)}",
        escape(grid.caption),
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        "\n".join(f"{number}. {escape(note)}" for number, note in enumerate(grid.notes, start=1)),
    ]


def _paragraphs(block: Block) -> list[str]:
    match block:
        case Grid():
            return _grid(block)
        case Picture():
            return [f"![{escape(block.title)}](plots/{block.file}.svg)", escape(block.caption)]
        case Text():
            return [f"> **{escape(block.text)}**" if block.alert else escape(block.text)]
        case Facts():
            return ["\n".join(f"- **{escape(key)}:** {escape(text)}" for key, text in block.items)]
        case Fold():
            inner = [paragraph for each in block.blocks for paragraph in _paragraphs(each)]
            summary = html.escape(one_line(block.title))
            return [f"<details><summary>{summary}</summary>", *inner, "</details>"]


def markdown_of(block: Block) -> str:
    return "\n\n".join(filter(None, _paragraphs(block)))


def markdown_page(document: Document) -> str:
    paragraphs = [f"# {escape(document.title)}", escape(document.subtitle)]
    paragraphs += [text for block in document.opening for text in _paragraphs(block)]
    for section in document.sections:
        paragraphs += [f"## {escape(section.title)}", escape(section.subtitle)]
        paragraphs += [text for block in section.blocks for text in _paragraphs(block)]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph) + "\n"
