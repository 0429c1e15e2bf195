"""A brief in words: finished text, which the templates only lay out."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Table:
    """Each row begins with its name. A `marked` row is set in bold."""

    caption: str
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    marked: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Figure:
    chart: str  # a key of `views.charts.CHARTS`
    caption: str
    alt: str
    note: str = ""  # how to read it


@dataclass(frozen=True, slots=True)
class Section:
    """An empty paragraph or note is one that did not apply, and is not shown."""

    key: str
    title: str
    paragraphs: tuple[str, ...] = ()
    points: tuple[str, ...] = ()  # a list
    table: Table | None = None
    figure: Figure | None = None
    notes: tuple[str, ...] = ()  # small print


@dataclass(frozen=True, slots=True)
class Tile:
    value: str
    label: str  # reads on from the value
    details: tuple[str, ...]  # one a line


@dataclass(frozen=True, slots=True)
class Answer:
    label: str
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    dateline: str
    subject: str
    heading: str
    summary: str  # what a mail client shows beside the subject
    cautions: tuple[Answer, ...]  # what must be known before any number is read
    level: str | None
    tiles: tuple[Tile, ...]
    answers: tuple[Answer, ...]
    rules: Table | None
    sections: tuple[Section, ...]
    footer: tuple[str, ...]
