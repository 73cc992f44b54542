"""The top of the HUD: the standings and the time left."""

from crumple.frontends.native.window.canvas import (
    ACCENT,
    BAD,
    DIM,
    HUD_BACKGROUND,
    WHITE,
    Canvas,
    ellipsize,
    parse_colour,
    text_width,
)
from crumple.frontends.native.window.client import LocalClient
from crumple.frontends.native.window.formatting import clock_time, ordinal

MARGIN = 20
_MAX_ROWS, _MAX_HEARTS = 8, 3
_LOW_TIME_S = 30


def draw_hearts(canvas: Canvas, left: float, y: float, lives: int, size: float) -> None:
    for index in range(lives if lives <= _MAX_HEARTS else 1):
        x = left + size * (0.5 + 1.15 * index)
        for side in (-1, 1):
            canvas.disc(x + side * 0.23 * size, y - 0.16 * size, 0.27 * size, BAD)
        point = ((0, -0.2), (0.44, 0.01), (0, 0.46), (-0.44, 0.01))
        canvas.polygon([(x + a * size, y + b * size) for a, b in point], BAD)
    if lives > _MAX_HEARTS:
        canvas.text(left + 1.25 * size, y, str(lives), 1.2 * size)


def draw_standings(canvas: Canvas, client: LocalClient, subject: str) -> None:
    everyone, own = list(client.standings.values()), client.standings.get(subject)
    side = [row for row in everyone if not (own and own.team) or row.team == own.team]
    rows = side[:_MAX_ROWS]
    if own:
        if all(row is not own for row in rows):
            rows[-1] = own
        enemies = sum(not row.out and row.team != own.team for row in everyone)
        big = str(enemies) if own.team else ordinal(own.place)
        small = ("enemy" if enemies == 1 else "enemies") if own.team else f"/ {len(everyone)}"
        canvas.text(MARGIN, MARGIN + 22, big, 58)
        canvas.text(MARGIN + 8 + text_width(big, 58), MARGIN + 34, small, 24)
    for index, row in enumerate(rows):
        y = MARGIN + 70 + 26 * index
        colour = DIM if row.out else ACCENT if row is own else WHITE
        canvas.box(MARGIN, y - 12, 204, 24, HUD_BACKGROUND, 5)
        canvas.text(MARGIN + 16, y, "" if row.team else str(row.place), 15, colour, "centre")
        canvas.box(MARGIN + 30, y - 7, 5, 14, parse_colour(client.colour_of(row.entity)), 2)
        canvas.text(MARGIN + 42, y, ellipsize(client.name_of(row.entity), 16, 110), 16, colour)
        if row.out:
            canvas.text(MARGIN + 196, y, "OUT", 13, DIM, "right")
        else:
            draw_hearts(canvas, MARGIN + 158, y, row.lives, 12)


def draw_clock(canvas: Canvas, client: LocalClient) -> None:
    middle, y = canvas.width / 2, MARGIN + 20
    if (left := client.number("knockout.timeLeft")) is not None:
        canvas.label_box(middle, y, clock_time(left), 28, BAD if left <= _LOW_TIME_S else WHITE, "centre")
        y += 42
    stage = client.variable("zone.stage")
    if stage == "shrinking":
        canvas.label_box(middle, y, "Ring closing", 16, BAD, "centre")
    elif stage == "waiting":
        canvas.label_box(
            middle, y, f"Ring closes in {clock_time(client.number('zone.seconds') or 0)}", align="centre"
        )
