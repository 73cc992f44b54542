"""The result screen at the end of a match."""

from collections.abc import Callable

from crumple.frontends.native.window.canvas import ACCENT, BAD, DIM, FAINT, WHITE, ellipsize, parse_colour
from crumple.frontends.native.window.client import LocalClient
from crumple.frontends.native.window.formatting import ordinal
from crumple.frontends.native.window.screens.buttons import Buttons
from crumple.frontends.wire.messages import Restart

_WIDTH, _ROW, _MAX_ROWS = 660, 30, 10
_COLUMNS = {"TAKEDOWNS": 400, "DEALT": 475, "TAKEN": 550, "LIVES": 616}


def draw_result(buttons: Buttons, client: LocalClient, open_menu: Callable[[], object]) -> None:
    canvas, match, rows = buttons.canvas, client.state.match, list(client.standings.values())
    height = 232 + _ROW * min(len(rows), _MAX_ROWS)
    x, y = buttons.dialog(_WIDTH, height)
    own = client.standings.get(client.status.vehicle or "")
    winner = client.standings.get((match and match.winner) or "")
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
    outcome = f"{client.name_of(winner.entity)} wins" if winner else "Nobody wins"
    canvas.text(x + 32, y + 34, ellipsize(client.scene.name if won else outcome, 17, 590), 17, DIM)
    canvas.text(x + 32, y + 76, title.upper(), 56, ACCENT if won else WHITE)
    if own and own.out and (condition := client.conditions.get(own.entity)) and condition.cause:
        canvas.text(x + 32, y + 128, condition.cause, 15, BAD)
    again = Restart(type="restart")
    buttons.button(
        "again", (x + 32, y + height - 68, 200, 42), "Play again (R)", lambda: client.send(again), 19
    )
    buttons.button("menu", (x + 244, y + height - 68, 130, 42), "Menu", open_menu, 19)
    for heading, right in _COLUMNS.items():
        canvas.text(x + right, y + 128, heading, 13, DIM, "right")
    for index, row in enumerate(buttons.page("result", rows, _MAX_ROWS, x + _WIDTH - 32, y + height - 58)):
        middle, colour = y + 158 + _ROW * index, ACCENT if row is own else WHITE
        if row is own:
            canvas.box(x + 32, middle - 14, _WIDTH - 64, 28, FAINT, 6)
        canvas.text(x + 52, middle, str(row.place), 18, colour, "centre")
        canvas.box(x + 72, middle - 8, 5, 16, parse_colour(client.colour_of(row.entity)), 2)
        canvas.text(x + 86, middle, ellipsize(client.name_of(row.entity), 18, 240), 18, colour)
        figures = (row.wrecks, round(row.dealt), round(row.taken), "Out" if row.out else row.lives)
        for figure, right in zip(figures, _COLUMNS.values(), strict=True):
            canvas.text(x + right, middle, str(figure), 18, colour, "right")
