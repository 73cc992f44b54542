"""A ship's deck plan and systems. It only draws the panel's view and sends its commands."""

import math
from functools import partial

from crumple.frontends.native.window.canvas import (
    ACCENT,
    BAD,
    BOOST,
    DARK,
    DIM,
    FAINT,
    FAIR,
    GOOD,
    SHEET,
    WHITE,
    Canvas,
    fitted,
    health_ink,
    ink,
)
from crumple.frontends.native.window.screens.buttons import Buttons
from crumple.frontends.native.window.session import Session
from crumple.frontends.native.window.wording import words
from crumple.frontends.wire.engineering import EngineeringView, NodeView
from crumple.frontends.wire.messages import PanelCommand

WIDTH, _INNER = 400, 368
_ROW = 29
_OUTPUT_ROW, _OUTPUT_COLUMNS = 19, 3
_POWER_STEP, _COOLANT_STEP = 0.25, 1.0
_TIERS = {"damaged": BAD, "worn": FAIR, "tuned": BOOST}
_SOUND = ink("#4d586c")


def _command(session: Session, command: str, target: str, value: float | None = None) -> None:
    session.send(PanelCommand(type="panel", panel="engineering", command=command, target=target, value=value))


def draw_engineering(buttons: Buttons, session: Session, view: EngineeringView) -> None:
    canvas = buttons.canvas
    x, top = canvas.width - WIDTH + 16, canvas.height - 16 - _ROW * len(view.systems)
    outputs_top = top - 32 - _OUTPUT_ROW * _output_rows(view)
    canvas.box(x - 16, 0, WIDTH, canvas.height, SHEET)
    canvas.text(x, 30, "ENGINEERING", 26, ACCENT)
    canvas.text(x + _INNER, 32, "G closes", 14, DIM, "right")
    _draw_deck(buttons, session, view, x, outputs_top - 114)
    node = next((one for one in view.nodes if buttons.focus == f"node {one.id}"), None)
    canvas.text(x, outputs_top - 40, fitted(_about(node), 17, _INNER), 17)
    canvas.text(
        x, outputs_top - 19, "Choose a room to send a team. Again: more urgent, then cancel.", 14, DIM
    )
    free = view.coolant - sum(system.coolant for system in view.systems)
    for middle, heading in ((148, "POWER"), (250, f"COOLANT ({free:g} free)"), (338, "HEAT")):
        canvas.text(x + middle, top - 16, heading, 12, DIM, "centre")
    for row, system in enumerate(view.systems):
        y = top + _ROW * row
        canvas.text(x, y + 12, fitted(words(system.name), 15, 98), 15)
        for left, command, value, text, step, most in (
            (102, "power", system.power, f"{system.power:.0%}", _POWER_STEP, view.most_power),
            (204, "coolant", system.coolant, f"{system.coolant:g}", _COOLANT_STEP, system.coolant + free),
        ):
            canvas.text(x + left + 46, y + 12, text, 15, WHITE, "centre")
            for sign, offset, wanted in (("-", 0, max(0, value - step)), ("+", 68, min(most, value + step))):
                act = None if wanted == value else partial(_command, session, command, system.name, wanted)
                buttons.button(f"{command}{sign} {system.name}", (x + left + offset, y, 24, 24), sign, act)
        canvas.bar(x + 308, y + 8, 60, 8, system.heat, health_ink(1 - system.heat))
    _draw_outputs(canvas, view, x, outputs_top)


def _output_rows(view: EngineeringView) -> int:
    return math.ceil(len(view.coefficients) / _OUTPUT_COLUMNS)


def _draw_outputs(canvas: Canvas, view: EngineeringView, left: float, top: float) -> None:
    width = (_INNER + 10) / _OUTPUT_COLUMNS
    for index, (name, share) in enumerate(view.coefficients.items()):
        row, column = divmod(index, _OUTPUT_COLUMNS)
        x, y = left + width * column, top + _OUTPUT_ROW * row + 8
        canvas.text(x, y, fitted(words(name).replace("Forward", "Fwd"), 13, width - 44), 13, DIM)
        canvas.text(x + width - 10, y, f"{share:.0%}", 13, BOOST if share > 1 else health_ink(share), "right")


def _about(node: NodeView | None) -> str:
    if node is None:
        return ""
    order = f", {node.order.kind} ordered at priority {node.order.priority}" if node.order else ""
    return f"{words(node.system or node.room)}: {node.tier}{order}"


def _order(session: Session, view: EngineeringView, node: NodeView) -> None:
    if node.order is None:
        _command(session, "order", node.id)
    elif higher := [level for level in view.priorities.values() if level > node.order.priority]:
        _command(session, "order", node.id, higher[0])
    else:
        _command(session, "cancel", node.id)


def _draw_deck(buttons: Buttons, session: Session, view: EngineeringView, left: float, height: float) -> None:
    canvas = buttons.canvas
    cells = [*view.corridors, *((node.x, node.y) for node in view.nodes)]
    columns, rows = (1 + max((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    size = min(_INNER / columns, height / rows)
    left, top = left + (_INNER - size * columns) / 2, 56

    def middle(x: float, y: float) -> tuple[float, float]:
        return left + size * (x + 0.5), top + size * (y + 0.5)

    for x, y in view.corridors:
        canvas.box(left + size * x, top + size * y, size, size, FAINT)
    for node in view.nodes:
        x0, y0 = left + size * node.x, top + size * node.y
        if buttons.area(f"node {node.id}", (x0, y0, size, size), partial(_order, session, view, node)):
            canvas.box(x0 - 1, y0 - 1, size + 2, size + 2, ACCENT, 6)
        canvas.box(x0 + 2, y0 + 2, size - 4, size - 4, _TIERS.get(node.tier, _SOUND), 4)
        canvas.text(
            *middle(node.x, node.y), words(node.system or node.room)[:3], round(0.36 * size), WHITE, "centre"
        )
        if node.order:
            canvas.arc(*middle(node.x, node.y), 0.42 * size, 2, WHITE)
    for x, y in view.fires:
        canvas.arrow(*middle(x, y), 0.4 * size, 0, FAIR)
    for team in view.teams:
        canvas.disc(*middle(team.x, team.y), 0.24 * size, DARK)
        canvas.disc(*middle(team.x, team.y), 0.17 * size, health_ink(team.hp / max(1, team.max_hp)))
        if team.progress:
            canvas.arc(*middle(team.x, team.y), 0.3 * size, 3, GOOD, (0, math.tau * team.progress))
