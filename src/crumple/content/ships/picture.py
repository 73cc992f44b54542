"""Deck plans as a picture: one ship with its key, or a sheet of several."""

import io
import math
import warnings
from collections.abc import Mapping
from typing import Any

from crumple.core.outputs import OutputKind
from crumple.kits.ship.internals import Deck

_SIGNATURE = "crumple ship inspect"
PICTURE = OutputKind("picture of ships", rb"\x89PNG.{,256}Software\x00" + _SIGNATURE.encode())
MAX_DRAWN_SHIPS = 64
COLOURS = {
    "weapon": "#f08ad2",
    "engine": "#e8c15a",
    "sensor": "#62d6a4",
    "shield": "#62aeff",
    None: "#9aa3b8",
}
"""By system, as in the engineering panel."""
_PAPER, _FLOOR, _INK = "#14171f", "#2b3449", "#101218"
_MAX_LABEL_LENGTH = 28
_MAX_LEGEND_ENTRIES = 80
_LEGEND_ROWS = 40


def draw(decks: Mapping[str, Deck]) -> bytes:
    """As a PNG file's contents."""
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    columns, alone = math.ceil(math.sqrt(len(decks))), len(decks) == 1
    rows = math.ceil(len(decks) / columns)
    figure = Figure((12, 8.5) if alone else (max(7, 2.4 * columns), 2.4 * rows + 0.6), 100, facecolor=_PAPER)
    figure.subplots_adjust(0.03, 0.07, 0.62 if alone else 0.97, 0.93, hspace=0.25)
    for index, (key, deck) in enumerate(decks.items(), 1):
        plot = figure.add_subplot(rows, columns, index)
        _draw_deck(plot, deck)
        plot.set_title(
            f"{_label(key)}: {len(deck.nodes)}{' nodes' * alone}", c="white", size=14 if alone else 9
        )
        plot.title.set_parse_math(False)
        if alone:
            _draw_legend(figure, plot, deck)
    kinds = {name or "room": colour for name, colour in COLOURS.items()} | {"corridor": _FLOOR}
    patches = [Patch(color=colour, label=name) for name, colour in kinds.items()]
    figure.legend(handles=patches, loc="lower center", ncols=len(kinds), frameon=False, labelcolor="white")
    with io.BytesIO() as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format="png", metadata={"Software": _SIGNATURE})
        return file.getvalue()


def _draw_deck(plot: Any, deck: Deck) -> None:
    from matplotlib.collections import PolyCollection

    def square(x: int, y: int, half: float) -> list[tuple[float, float]]:
        return [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)]

    floor = [square(*cell, 0.5) for cell in (*deck.corridors, *deck.nodes)]
    colours = [COLOURS[room.system] for room in deck.nodes.values()]
    plot.add_collection(PolyCollection(floor, color=_FLOOR))
    plot.add_collection(PolyCollection([square(*cell, 0.44) for cell in deck.nodes], facecolors=colours))
    plot.autoscale()
    plot.invert_yaxis()
    plot.set_aspect("equal")
    plot.set_axis_off()


def _draw_legend(figure: Any, plot: Any, deck: Deck) -> None:
    rows, size = deck.draw(), min(16, 220 / max(deck.width, deck.height))
    for x, y in deck.nodes:
        plot.text(x, y, rows[y][x], ha="center", va="center", c=_INK, size=size, parse_math=False)
    lines = [f"{mark}  {_label(name)}" for mark, name in list(deck.key().items())[:_MAX_LEGEND_ENTRIES]]
    for start in range(0, len(lines), _LEGEND_ROWS):
        text, left = "\n".join(lines[start : start + _LEGEND_ROWS]), 0.64 + 0.18 * start / _LEGEND_ROWS
        figure.text(
            left, 0.92, text, va="top", c="white", family="monospace", linespacing=1.4, parse_math=False
        )


def _label(name: str) -> str:
    return "".join(filter(str.isprintable, name))[:_MAX_LABEL_LENGTH]
