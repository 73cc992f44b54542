"""Renders the manual's Markdown in a terminal."""

import re

from rich import box
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

_TOPIC_LINK = re.compile(r"\[([^\]]*)\]\((?!https?:)([\w.#-]+)\)")
_GAP = 2
_MIN_PROSE_WIDTH = 24
"""A column of sentences is hard to read in fewer characters."""


class _UntruncatedTable(TableElement):
    """Rich truncates a word that does not fit its column, and here that word is a name to be typed."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if self.header is None or self.header.row is None or self.body is None:
            return
        headings = [cell.content for cell in self.header.row.cells]
        rows = [[cell.content for cell in row.cells] for row in self.body.rows]
        columns = list(zip(headings, *rows, strict=False))
        widths = [max(map(_min_width, column)) for column in columns]
        spare = options.max_width - sum(widths) - _GAP * (len(widths) - 1)
        if spare < 0:
            yield from _as_records(headings, rows)
            return
        wants = [
            max(cell.cell_len for cell in column) - minimum
            for column, minimum in zip(columns, widths, strict=True)
        ]
        share = min(1.0, spare / max(1, sum(wants)))
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, _GAP - 1, 0, 0))
        for heading, minimum, want in zip(headings, widths, wants, strict=True):
            table.add_column(heading, width=minimum + int(want * share), overflow="fold")
        for row in rows:
            table.add_row(*row)
        yield table


def _min_width(cell: Text) -> int:
    return max([min(cell.cell_len, _MIN_PROSE_WIDTH), *map(len, cell.plain.split())])


def _as_records(headings: list[Text], rows: list[list[Text]]) -> RenderResult:
    for first, *rest in rows:
        yield Text.assemble(first, style="bold")
        for heading, cell in zip(headings[1:], rest, strict=False):
            if cell.plain:
                yield Padding(Text.assemble((f"{heading.plain}: ", "dim"), cell), (0, 0, 0, _GAP))


class ManualPage(Markdown):
    elements = Markdown.elements | {"table_open": _UntruncatedTable}

    def __init__(self, text: str) -> None:
        super().__init__(_TOPIC_LINK.sub(r"\1 (`\2`)", text), code_theme="ansi_dark", hyperlinks=False)
