"""What a report is made of, in no particular format. Every string is plain text."""

from dataclasses import dataclass, field
from typing import ClassVar

NOTHING = "–"


@dataclass(frozen=True, slots=True)
class Cell:
    text: str = ""
    # A second, quieter line.
    detail: str = ""
    # A verdict or a claim's status.
    badge: str = ""
    # The numbers of the table's notes that apply.
    marks: tuple[int, ...] = ()
    # The id of a section or a row to link to.
    anchor: str = ""
    # What a reader may copy and type.
    code: str = ""


@dataclass(frozen=True)
class Column:
    label: str
    detail: str = ""
    numeric: bool = False
    # The headings of the columns under this one, such as Paper and Ours.
    parts: tuple[str, ...] = ()


@dataclass
class Grid:
    block: ClassVar[str] = "grid"
    title: str
    columns: list[Column]
    rows: list[list[Cell]] = field(default_factory=list)
    caption: str = ""
    notes: list[str] = field(default_factory=list)
    # The stem of its file in tables/, if it has one.
    file: str = ""
    # The id of each row, in a table that can be filtered and linked into.
    row_ids: list[str] = field(default_factory=list)

    @property
    def leaves(self) -> list[tuple[Column, str]]:
        """The column and part of each cell of a row."""
        return [(column, part) for column in self.columns for part in column.parts or ("",)]

    def mark(self, notes: list[str]) -> tuple[int, ...]:
        """Numbers the notes, each only once however many cells it applies to."""
        self.notes += [note for note in dict.fromkeys(notes) if note not in self.notes]
        return tuple(sorted({self.notes.index(note) + 1 for note in notes}))


@dataclass(frozen=True)
class Picture:
    block: ClassVar[str] = "picture"
    title: str
    caption: str
    file: str
    svg: bytes


@dataclass(frozen=True)
class Text:
    block: ClassVar[str] = "text"
    text: str
    alert: bool = False


@dataclass(frozen=True)
class Facts:
    block: ClassVar[str] = "facts"
    items: list[tuple[str, str]]


@dataclass(frozen=True)
class Fold:
    """Detail that stays closed until the reader wants it."""

    block: ClassVar[str] = "fold"
    title: str
    blocks: list["Block"]


Block = Grid | Picture | Text | Facts | Fold


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: list[Block]
    subtitle: str = ""
    # Its name in the table of contents, if the title is too long for that.
    short: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    opening: list[Block]
    sections: list[Section]

    @property
    def grids(self) -> list[Grid]:
        pending = [*self.opening, *(block for each in self.sections for block in each.blocks)]
        for block in pending:
            if isinstance(block, Fold):
                pending += block.blocks
        return [block for block in pending if isinstance(block, Grid)]
