"""The panel `garage`. A client names a module, a part or an item, and never a player or a vehicle."""

from collections.abc import Mapping

from crumple.core import checks
from crumple.core.errors import CrumpleError, Refused
from crumple.frontends.wire.garage import (
    BagView,
    GarageView,
    Goods,
    ModuleView,
    RepairView,
    TuneView,
    VehicleView,
)
from crumple.frontends.wire.messages import PanelCommand
from crumple.kits.play.inventory import Inventory, Stations, totals
from crumple.kits.vehicle.components import SOUND, Parts, part_label
from crumple.kits.vehicle.condition import Condition, node_of
from crumple.kits.vehicle.core import Health
from crumple.kits.vehicle.upgrades import Garage, GarageResult, Module, Upgrades
from crumple.kits.world.spawn import Spawner
from crumple.world import World

_COMMANDS = ("open", "close", "fit", "remove", "repair", "tune", "stow", "fetch")


class GaragePanel:
    name = "garage"

    def is_open(self, world: World, player: str) -> bool:
        return world.has_service(Garage) and world.service(Garage).visit(player) is not None

    def view(self, world: World, player: str) -> GarageView:
        return _ViewBuilder(world, player).garage()

    def act(self, world: World, player: str, message: PanelCommand) -> None:
        command, target = checks.choice(message.command, "garage command", _COMMANDS), message.target
        if not world.has_service(Garage):
            raise CrumpleError("This game has no garage.")
        garage = world.service(Garage)
        if command == "close":
            garage.close(player)
        elif not (
            result := garage.open(player)
            if command == "open"
            else _run_command(world, player, command, target)
        ):
            raise Refused(result.message, str(result.reason))


def _run_command(world: World, player: str, command: str, target: str | None) -> GarageResult:
    garage, upgrades = world.service(Garage), world.service(Upgrades)
    if (visit := garage.visit(player)) is None:
        raise CrumpleError("Open the garage first.")
    if (vehicle := visit.vehicle) is None:
        raise CrumpleError("Bring a vehicle to the garage.")
    if command == "repair":
        return garage.repair(vehicle, target, player)
    name = checks.word(target, "target", "turbo")
    if command == "tune":
        return garage.tune(vehicle, name, player)
    if command == "fit":
        return upgrades.fit(vehicle, name, player)
    if command == "remove":
        return upgrades.unfit(vehicle, name)
    source, into = (player, vehicle) if command == "stow" else (vehicle, player)
    if not world.service(Inventory).move(name, source, into):
        raise CrumpleError("There is no room for it, or none to move.")
    return GarageResult(ok=True)


class _ViewBuilder:
    def __init__(self, world: World, player: str) -> None:
        self._world, self._player = world, player
        self._inventory, self._upgrades = world.service(Inventory), world.service(Upgrades)
        self._garage = world.service(Garage)

    def garage(self) -> GarageView:
        visit = self._garage.visit(self._player)
        station, vehicle = (visit.station, visit.vehicle) if visit else (None, None)
        return GarageView(
            kind="garage",
            station=(station and self._world.service(Stations).kind_of(station)) or "garage",
            vehicle=self._vehicle(vehicle) if vehicle else None,
            bag=self._bag(self._player, "Bag"),
            modules=[
                self._module(one, vehicle)
                for one in self._upgrades.modules()
                if not (vehicle and one.types) or self._world.kind(vehicle) in one.types
            ],
        )

    def _vehicle(self, vehicle: str) -> VehicleView:
        world, health = self._world, self._world.service(Health)
        cargo = self._bag(vehicle, world.settings("vehicle.upgrades")["cargoLabel"])
        repairs = [self._repair(vehicle, part) for part in (None, *self._garage.damaged_parts(vehicle))]
        return VehicleView(
            id=vehicle,
            type=world.kind(vehicle),
            health=round(health.health(vehicle) / health.max_health(vehicle), 2),
            stats=self._stats(vehicle),
            repairs=[one for one in repairs if one.reason != "sound"],
            cargo=cargo if cargo.slots or cargo.stacks else None,
            name=world.service(Spawner).origin(vehicle)[0],
            parts=self._parts(vehicle),
        )

    def _stats(self, vehicle: str) -> dict[str, float]:
        """The combined factors of its modules and its parts' condition."""
        world, stats = self._world, self._upgrades.stats(vehicle)
        factors = world.service(Condition).factors(vehicle) if world.has_service(Condition) else {}
        return {name: factor * factors.get(name, 1.0) for name, factor in stats.items()}

    def _parts(self, vehicle: str) -> list[TuneView]:
        world, views = self._world, list[TuneView]()
        if not (world.has_service(Condition) and world.has_service(Parts)):
            return views
        condition, effects = world.service(Condition), world.settings("vehicle.condition")["effects"]
        cost = self._cost_view(self._garage.tune_cost(vehicle, self._player))
        for part, owner in world.service(Parts).owners(vehicle).items():
            if stats := effects.get(owner):
                node, result = node_of(vehicle, part), self._garage.check_tune(vehicle, part, self._player)
                views.append(
                    TuneView(
                        part=part,
                        label=part_label(part).capitalize(),
                        tier=condition.tier(node),
                        wear=round(condition.wear(node), 2),
                        stats=stats,
                        cost=cost,
                        reason=result.reason,
                        message=result.message,
                    )
                )
        return views

    def _repair(self, vehicle: str, part: str | None) -> RepairView:
        world, result = self._world, self._garage.check_repair(vehicle, part, self._player)
        state = (
            world.service(Parts).part(vehicle, part).state if part else world.service(Health).stage(vehicle)
        )
        if part and state == SOUND:
            state = "scratched" if world.service(Parts).part(vehicle, part).health < 1 else "worn"
        return RepairView(
            part=part,
            label=part_label(part).capitalize() if part else "Everything",
            state=state,
            cost=self._cost_view(self._garage.repair_cost(vehicle, part, self._player)),
            reason=result.reason,
            message=result.message,
        )

    def _module(self, module: Module, vehicle: str | None) -> ModuleView:
        result = self._upgrades.check(vehicle or "", module.id, self._player)
        return ModuleView(
            id=module.id,
            name=module.label,
            description=module.description,
            slot=module.slot,
            stats={name: factor for name, factor in module.stats.model_dump().items() if factor != 1},
            storage=module.storage,
            cost=self._cost_view(self._upgrades.cost(module.id, self._player)),
            needs=self._cost_view(totals(module.needs)),
            fitted=result.reason == "fitted",
            reason=result.reason,
            message=result.message if vehicle else "Bring a vehicle.",
        )

    def _bag(self, owner: str, label: str) -> BagView:
        stacks = [self._goods(one.item, one.count) for one in self._inventory.stacks(owner)]
        return BagView(label=label, slots=self._inventory.slots(owner), stacks=stacks)

    def _cost_view(self, cost: Mapping[str, int]) -> list[Goods]:
        missing = self._inventory.missing(cost, self._player)
        return [self._goods(item, count, short=item in missing) for item, count in cost.items()]

    def _goods(self, item: str, count: int, *, short: bool = False) -> Goods:
        name, colour = self._inventory.label(item, count), self._inventory.item(item).colour
        return Goods(item=item, name=name, colour=colour, count=count, short=short)
