"""The result screen at the end of a match."""

from collections.abc import Callable

from crumple.frontends.native.window.canvas import ACCENT, BAD, DIM, FAINT, WHITE, fitted, ink
from crumple.frontends.native.window.screens.buttons import Buttons
from crumple.frontends.native.window.session import Session
from crumple.frontends.native.window.wording import ordinal
from crumple.frontends.wire.messages import Restart

_WIDTH, _ROW, _MOST_ROWS = 660, 30, 10
_COLUMNS = {"TAKEDOWNS": 400, "DEALT": 475, "TAKEN": 550, "LIVES": 616}


def draw_result(buttons: Buttons, session: Session, open_menu: Callable[[], object]) -> None:
    canvas, match, rows = buttons.canvas, session.state.match, list(session.standings.values())
    height = 232 + _ROW * min(len(rows), _MOST_ROWS)
    x, y = buttons.sheet(_WIDTH, height)
    own = session.standings.get(session.status.vehicle or "")
    winner = session.standings.get((match and match.winner) or "")
    won = own and winner and (own.team or own.entity) == (winner.team or winner.entity)
    title = (
        "Victory"
        if won
        else "Match over"
        if not own
        else "Defeat"
        if own.team
        else f"{ordinal(own.place)} place"
    )
    verdict = f"{session.name_of(winner.entity)} wins" if winner else "Nobody wins"
    canvas.text(x + 32, y + 34, fitted(session.scene.name if won else verdict, 17, 590), 17, DIM)
    canvas.text(x + 32, y + 76, title.upper(), 56, ACCENT if won else WHITE)
    if own and own.out and (condition := session.conditions.get(own.entity)) and condition.cause:
        canvas.text(x + 32, y + 128, condition.cause, 15, BAD)
    again = Restart(type="restart")
    buttons.button(
        "again", (x + 32, y + height - 68, 200, 42), "Play again (R)", lambda: session.send(again), 19
    )
    buttons.button("menu", (x + 244, y + height - 68, 130, 42), "Menu", open_menu, 19)
    for heading, right in _COLUMNS.items():
        canvas.text(x + right, y + 128, heading, 13, DIM, "right")
    for index, row in enumerate(buttons.page("result", rows, _MOST_ROWS, x + _WIDTH - 32, y + height - 58)):
        middle, colour = y + 158 + _ROW * index, ACCENT if row is own else WHITE
        if row is own:
            canvas.box(x + 32, middle - 14, _WIDTH - 64, 28, FAINT, 6)
        canvas.text(x + 52, middle, str(row.place), 18, colour, "centre")
        canvas.box(x + 72, middle - 8, 5, 16, ink(session.colour_of(row.entity)), 2)
        canvas.text(x + 86, middle, fitted(session.name_of(row.entity), 18, 240), 18, colour)
        figures = (row.wrecks, round(row.dealt), round(row.taken), "Out" if row.out else row.lives)
        for figure, right in zip(figures, _COLUMNS.values(), strict=True):
            canvas.text(x + right, middle, str(figure), 18, colour, "right")
