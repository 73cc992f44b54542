"""The inspector's debug commands, which break and repair a vehicle. Replays record them."""

from typing import get_args

from crumple.core.errors import CrumpleError
from crumple.frontends.wire.messages import PartInfo, Tamper
from crumple.kits.vehicle.components import Parts, part_label
from crumple.kits.vehicle.core import Claims, Drive, Fleet, Health
from crumple.kits.vehicle.recovery import Recovery
from crumple.kits.vehicle.recovery.contract import DriverMode
from crumple.world import World


def describe_parts(world: World, entity: str) -> list[PartInfo]:
    if not world.has_service(Parts) or entity not in world.service(Fleet).table:
        return []
    return [
        PartInfo(
            name=one.name,
            label=part_label(one.name).capitalize(),
            owner=one.owner,
            health=round(one.health, 2),
            state=one.state,
            states=one.states,
        )
        for one in world.service(Parts).parts(entity)
    ]


def driver_modes(world: World) -> list[DriverMode]:
    return list(get_args(DriverMode)) if world.has_service(Recovery) else []


def run_debug_command(world: World, message: Tamper) -> None:
    entity, part = message.entity, message.part
    match message.action:
        case "break":
            _break(world, entity, part, message.state)
        case "repair" if part is None:
            world.service(Health).repair(entity)
        case "repair":
            world.service(Parts).repair(entity, part)
        case "fail_driver":
            world.service(Recovery).fail_driver(entity, message.mode)
        case "give_back":
            _give_back(world, entity)


def _give_back(world: World, entity: str) -> None:
    drive, claims = world.service(Drive), world.service(Claims)
    if drive.has_player(entity):
        # Seating the player afresh also applies the controls that they are holding.
        player = drive.driver_of(entity)
        drive.set_driver(entity, None)
        drive.set_driver(entity, player)
    else:
        claims.claim(entity, "ai")
        claims.release(entity, "ai")


def _break(world: World, entity: str, part: str | None, state: str | None) -> None:
    if part is None:
        raise CrumpleError("To break something, name its part.")
    parts = world.service(Parts)
    if parts.inject(entity, part, state):
        return
    if refusal := world.service(Health).last_refusal(entity):
        raise CrumpleError(f"{entity!r} refused the damage: {refusal.replace('_', ' ')}.")
    raise CrumpleError(f"{part} stays {parts.part(entity, part).state}. For a milder fault, repair it first.")
