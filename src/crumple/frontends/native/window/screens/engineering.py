"""A ship's deck plan and systems. It only draws the panel's view and sends its commands."""

import math
from functools import partial

from crumple.frontends.native.window.canvas import (
    ACCENT,
    BAD,
    BOOST,
    DARK,
    DIALOG_BACKGROUND,
    DIM,
    FAINT,
    GOOD,
    WARNING,
    WHITE,
    Canvas,
    ellipsize,
    health_colour,
    parse_colour,
)
from crumple.frontends.native.window.client import LocalClient
from crumple.frontends.native.window.formatting import humanize
from crumple.frontends.native.window.screens.buttons import Buttons
from crumple.frontends.wire.engineering import EngineeringView, NodeView
from crumple.frontends.wire.messages import PanelCommand

WIDTH, _INNER = 400, 368
_ROW = 29
_OUTPUT_ROW, _OUTPUT_COLUMNS = 19, 3
_POWER_STEP, _COOLANT_STEP = 0.25, 1.0
_TIERS = {"damaged": BAD, "worn": WARNING, "tuned": BOOST}
_INTACT = parse_colour("#4d586c")


def _command(client: LocalClient, command: str, target: str, value: float | None = None) -> None:
    client.send(PanelCommand(type="panel", panel="engineering", command=command, target=target, value=value))


def draw_engineering(buttons: Buttons, client: LocalClient, view: EngineeringView) -> None:
    canvas = buttons.canvas
    x, top = canvas.width - WIDTH + 16, canvas.height - 16 - _ROW * len(view.systems)
    outputs_top = top - 32 - _OUTPUT_ROW * _output_rows(view)
    canvas.box(x - 16, 0, WIDTH, canvas.height, DIALOG_BACKGROUND)
    canvas.text(x, 30, "ENGINEERING", 26, ACCENT)
    canvas.text(x + _INNER, 32, "G closes", 14, DIM, "right")
    _draw_deck(buttons, client, view, x, outputs_top - 114)
    node = next((one for one in view.nodes if buttons.focus == f"node {one.id}"), None)
    canvas.text(x, outputs_top - 40, ellipsize(_describe(node), 17, _INNER), 17)
    canvas.text(
        x, outputs_top - 19, "Choose a room to send a team. Again: more urgent, then cancel.", 14, DIM
    )
    free = view.coolant - sum(system.coolant for system in view.systems)
    for middle, heading in ((148, "POWER"), (250, f"COOLANT ({free:g} free)"), (338, "HEAT")):
        canvas.text(x + middle, top - 16, heading, 12, DIM, "centre")
    for row, system in enumerate(view.systems):
        y = top + _ROW * row
        canvas.text(x, y + 12, ellipsize(humanize(system.name), 15, 98), 15)
        for left, command, value, text, step, maximum in (
            (102, "power", system.power, f"{system.power:.0%}", _POWER_STEP, view.most_power),
            (204, "coolant", system.coolant, f"{system.coolant:g}", _COOLANT_STEP, system.coolant + free),
        ):
            canvas.text(x + left + 46, y + 12, text, 15, WHITE, "centre")
            for sign, offset, wanted in (
                ("-", 0, max(0, value - step)),
                ("+", 68, min(maximum, value + step)),
            ):
                action = None if wanted == value else partial(_command, client, command, system.name, wanted)
                buttons.button(f"{command}{sign} {system.name}", (x + left + offset, y, 24, 24), sign, action)
        canvas.bar(x + 308, y + 8, 60, 8, system.heat, health_colour(1 - system.heat))
    _draw_outputs(canvas, view, x, outputs_top)


def _output_rows(view: EngineeringView) -> int:
    return math.ceil(len(view.coefficients) / _OUTPUT_COLUMNS)


def _draw_outputs(canvas: Canvas, view: EngineeringView, left: float, top: float) -> None:
    width = (_INNER + 10) / _OUTPUT_COLUMNS
    for index, (name, fraction) in enumerate(view.coefficients.items()):
        row, column = divmod(index, _OUTPUT_COLUMNS)
        x, y = left + width * column, top + _OUTPUT_ROW * row + 8
        canvas.text(x, y, ellipsize(humanize(name).replace("Forward", "Fwd"), 13, width - 44), 13, DIM)
        canvas.text(
            x + width - 10,
            y,
            f"{fraction:.0%}",
            13,
            BOOST if fraction > 1 else health_colour(fraction),
            "right",
        )


def _describe(node: NodeView | None) -> str:
    if node is None:
        return ""
    order = f", {node.order.kind} ordered at priority {node.order.priority}" if node.order else ""
    return f"{humanize(node.system or node.room)}: {node.tier}{order}"


def _order(client: LocalClient, view: EngineeringView, node: NodeView) -> None:
    if node.order is None:
        _command(client, "order", node.id)
    elif higher := [level for level in view.priorities.values() if level > node.order.priority]:
        _command(client, "order", node.id, higher[0])
    else:
        _command(client, "cancel", node.id)


def _draw_deck(
    buttons: Buttons, client: LocalClient, view: EngineeringView, left: float, height: float
) -> None:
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
        if buttons.area(f"node {node.id}", (x0, y0, size, size), partial(_order, client, view, node)):
            canvas.box(x0 - 1, y0 - 1, size + 2, size + 2, ACCENT, 6)
        canvas.box(x0 + 2, y0 + 2, size - 4, size - 4, _TIERS.get(node.tier, _INTACT), 4)
        canvas.text(
            *middle(node.x, node.y),
            humanize(node.system or node.room)[:3],
            round(0.36 * size),
            WHITE,
            "centre",
        )
        if node.order:
            canvas.arc(*middle(node.x, node.y), 0.42 * size, 2, WHITE)
    for x, y in view.fires:
        canvas.arrow(*middle(x, y), 0.4 * size, 0, WARNING)
    for team in view.teams:
        canvas.disc(*middle(team.x, team.y), 0.24 * size, DARK)
        canvas.disc(*middle(team.x, team.y), 0.17 * size, health_colour(team.hp / max(1, team.max_hp)))
        if team.progress:
            canvas.arc(*middle(team.x, team.y), 0.3 * size, 3, GOOD, (0, math.tau * team.progress))
