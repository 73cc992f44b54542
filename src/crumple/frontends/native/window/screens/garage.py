"""The garage. It only draws the panel's view and sends its commands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from crumple.frontends.native.window.canvas import (
    ACCENT,
    DIM,
    GOOD,
    WARNING,
    WHITE,
    ellipsize,
    health_colour,
    parse_colour,
)
from crumple.frontends.native.window.client import LocalClient
from crumple.frontends.native.window.formatting import humanize, part_name
from crumple.frontends.native.window.screens.buttons import Buttons
from crumple.frontends.wire.garage import BagView, GarageView, Goods, ModuleView, TuneView, VehicleView
from crumple.frontends.wire.messages import PanelCommand

_WIDTH, _HEIGHT = 1060, 620
_COLUMN, _ROW, _MAX_ROWS = 376, 70, 7
Command = Callable[[str, str | None], None]


@dataclass
class _Job:
    command: str
    target: str | None
    title: str
    detail: str
    cost: Sequence[Goods] = ()
    refusal: str = ""
    done: str = ""
    """What its button says once there is nothing to do."""


def command_garage(client: LocalClient, command: str, target: str | None = None) -> None:
    client.send(PanelCommand(type="panel", panel="garage", command=command, target=target))


def draw_garage(buttons: Buttons, client: LocalClient, view: GarageView) -> None:
    canvas, vehicle, command = buttons.canvas, view.vehicle, partial(command_garage, client)
    x, y = buttons.dialog(_WIDTH, _HEIGHT)
    canvas.text(x + 28, y + 44, ellipsize(humanize(view.station).upper(), 38, 210), 38, ACCENT)
    if vehicle:
        canvas.text(x + 256, y + 34, ellipsize(vehicle.name or client.name_of(vehicle.id), 20, 310), 20)
        canvas.text(x + 256 + _COLUMN, y + 34, f"{vehicle.health:.0%}", 20, WHITE, "right")
        canvas.bar(x + 256, y + 52, _COLUMN, 8, vehicle.health, health_colour(vehicle.health))
        canvas.text(x + 656, y + 34, _factors(vehicle.stats), 15, GOOD, wrap=250)
    else:
        canvas.text(x + 256, y + 44, "Bring a vehicle to work on it.", 20, DIM)
    _draw_jobs(buttons, x + 656, y + 92, "MODULES", [_fit_job(one) for one in view.modules], command)
    _draw_jobs(
        buttons,
        x + 256,
        y + 92,
        "REPAIRS AND TUNING",
        _repair_jobs(buttons, vehicle) if vehicle else [],
        command,
    )
    cargo = vehicle.cargo if vehicle else None
    _draw_bag(buttons, x + 28, y + 92, view.bag, "stow", command if cargo else None)
    if cargo:
        _draw_bag(buttons, x + 28, y + 352, cargo, "fetch", command)
    buttons.button("close", (x + _WIDTH - 138, y + 26, 110, 34), "Leave (Esc)", partial(command, "close"))


def _factors(stats: dict[str, float]) -> str:
    return ", ".join(f"{humanize(name)} {factor - 1:+.0%}" for name, factor in stats.items() if factor != 1)


def _fit_job(module: ModuleView) -> _Job:
    detail = _factors(module.stats) or module.description
    if module.fitted:
        return _Job("fit", module.id, module.name, detail, done="Fitted")
    return _Job("fit", module.id, module.name, detail, module.cost, module.message)


def _repair_jobs(buttons: Buttons, vehicle: VehicleView) -> list[_Job]:
    """Single parts come last, as only their list can grow."""
    due = {repair.part: repair for repair in vehicle.repairs}

    def repair_job(part: str | None) -> _Job:
        title = part_name(part) if part else "Everything"
        if (repair := due.get(part)) is None:
            return _Job("repair", part, title, "Nothing to repair", done="Sound")
        detail = humanize(repair.state) if part else "Health and every part"
        return _Job("repair", part, title, detail, repair.cost, repair.message)

    parts = buttons.stable_names("repairs", filter(None, due))
    return [repair_job(None), *map(_tune_job, vehicle.parts), *map(repair_job, parts)]


def _tune_job(tune: TuneView) -> _Job:
    detail = f"{humanize(tune.tier)}, {tune.wear:.0%} wear"
    if tune.tier == "tuned":
        return _Job("tune", tune.part, tune.label, detail, done="Tuned")
    return _Job("tune", tune.part, tune.label, detail, tune.cost, tune.message)


def _draw_jobs(buttons: Buttons, x: float, y: float, title: str, jobs: list[_Job], command: Command) -> None:
    canvas = buttons.canvas
    canvas.text(x, y, title, 14, DIM)
    for row, job in enumerate(buttons.page(title, jobs, _MAX_ROWS, x + _COLUMN, y - 12)):
        top, key, right = y + 18 + _ROW * row, f"{title} {row}", x + _COLUMN - 86
        removal = f"{key} removal"
        removable = job.command == "fit" and bool(job.done)
        has_removal = removable or buttons.focus == removal
        text_width = 186 if has_removal else 270
        canvas.box(x, top, _COLUMN, _ROW - 6, parse_colour("#ffffff", 0.05), 8)
        canvas.text(x + 12, top + 15, ellipsize(job.title, 18, text_width), 18, GOOD if job.done else WHITE)
        canvas.text(x + 12, top + 34, ellipsize(job.detail, 14, text_width), 14, DIM)
        cost = ", ".join(f"{goods.count} {goods.name}" for goods in job.cost)
        canvas.text(
            x + 12, top + 51, ellipsize(job.refusal or cost, 14, 356), 14, WARNING if job.refusal else WHITE
        )
        action = None if job.refusal or job.done else partial(command, job.command, job.target)
        buttons.button(key, (right, top + 9, 76, 30), job.done or humanize(job.command), action, 16)
        # A separate button that keeps the focus after use, so a second press cannot undo the first.
        if has_removal:
            remove = partial(command, "remove", job.target) if removable else None
            buttons.button(
                removal, (right - 84, top + 9, 76, 30), "Remove" if remove else "Removed", remove, 16
            )


def _draw_bag(buttons: Buttons, x: float, y: float, bag: BagView, move: str, command: Command | None) -> None:
    """Without `command` there is no other bag to move things to."""
    canvas = buttons.canvas
    canvas.text(x, y, f"{ellipsize(bag.label.upper(), 14, 70)}  {len(bag.stacks)}/{bag.slots}", 14, DIM)
    items = buttons.stable_names(move, (goods.item for goods in bag.stacks))
    for row, item in enumerate(buttons.page(f"bag {move}", items, 6, x + 204, y - 12)):
        middle, stacks = y + 34 + 36 * row, [goods for goods in bag.stacks if goods.item == item]
        if stacks:
            count = sum(goods.count for goods in stacks)
            canvas.disc(x + 8, middle, 7, parse_colour(stacks[0].colour))
            canvas.text(x + 22, middle, ellipsize(f"{count} {stacks[0].name}", 17, 116), 17)
        else:
            canvas.text(x + 22, middle, "Empty", 17, DIM)
        if command:
            action = partial(command, move, item) if stacks else None
            buttons.button(f"{move} {row}", (x + 144, middle - 14, 60, 28), humanize(move), action, 15)
