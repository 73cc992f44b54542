"""The top of the HUD: the standings and the time left."""

from crumple.frontends.native.window.canvas import (
    ACCENT,
    BAD,
    DIM,
    GLASS,
    WHITE,
    Canvas,
    fitted,
    ink,
    text_width,
)
from crumple.frontends.native.window.session import Session
from crumple.frontends.native.window.wording import clock_time, ordinal

EDGE = 20
_MOST_ROWS, _MOST_HEARTS = 8, 3
_HURRY_S = 30


def draw_hearts(canvas: Canvas, left: float, y: float, lives: int, size: float) -> None:
    for index in range(lives if lives <= _MOST_HEARTS else 1):
        x = left + size * (0.5 + 1.15 * index)
        for side in (-1, 1):
            canvas.disc(x + side * 0.23 * size, y - 0.16 * size, 0.27 * size, BAD)
        point = ((0, -0.2), (0.44, 0.01), (0, 0.46), (-0.44, 0.01))
        canvas.polygon([(x + a * size, y + b * size) for a, b in point], BAD)
    if lives > _MOST_HEARTS:
        canvas.text(left + 1.25 * size, y, str(lives), 1.2 * size)


def draw_standings(canvas: Canvas, session: Session, subject: str) -> None:
    everyone, own = list(session.standings.values()), session.standings.get(subject)
    side = [row for row in everyone if not (own and own.team) or row.team == own.team]
    rows = side[:_MOST_ROWS]
    if own:
        if all(row is not own for row in rows):
            rows[-1] = own
        enemies = sum(not row.out and row.team != own.team for row in everyone)
        big = str(enemies) if own.team else ordinal(own.place)
        small = ("enemy" if enemies == 1 else "enemies") if own.team else f"/ {len(everyone)}"
        canvas.text(EDGE, EDGE + 22, big, 58)
        canvas.text(EDGE + 8 + text_width(big, 58), EDGE + 34, small, 24)
    for index, row in enumerate(rows):
        y = EDGE + 70 + 26 * index
        colour = DIM if row.out else ACCENT if row is own else WHITE
        canvas.box(EDGE, y - 12, 204, 24, GLASS, 5)
        canvas.text(EDGE + 16, y, "" if row.team else str(row.place), 15, colour, "centre")
        canvas.box(EDGE + 30, y - 7, 5, 14, ink(session.colour_of(row.entity)), 2)
        canvas.text(EDGE + 42, y, fitted(session.name_of(row.entity), 16, 110), 16, colour)
        if row.out:
            canvas.text(EDGE + 196, y, "OUT", 13, DIM, "right")
        else:
            draw_hearts(canvas, EDGE + 158, y, row.lives, 12)


def draw_clock(canvas: Canvas, session: Session) -> None:
    middle, y = canvas.width / 2, EDGE + 20
    if (left := session.number("knockout.timeLeft")) is not None:
        canvas.plate(middle, y, clock_time(left), 28, BAD if left <= _HURRY_S else WHITE, "centre")
        y += 42
    stage = session.variable("zone.stage")
    if stage == "shrinking":
        canvas.plate(middle, y, "Ring closing", 16, BAD, "centre")
    elif stage == "waiting":
        canvas.plate(
            middle, y, f"Ring closes in {clock_time(session.number('zone.seconds') or 0)}", align="centre"
        )
