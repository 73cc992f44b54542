"""The panel `engineering`. It is open while the player drives a ship that has an interior."""

from crumple.core import checks
from crumple.core.errors import CrumpleError, quote
from crumple.frontends.wire.engineering import EngineeringView, NodeView, OrderView, SystemView, TeamView
from crumple.frontends.wire.messages import PanelCommand
from crumple.kits.ship.internals import MAX_POWER, SYSTEMS, Internals, Team
from crumple.kits.vehicle.condition import PRIORITIES, Condition, WorkOrders
from crumple.kits.vehicle.core import Drive
from crumple.world import World

_COMMANDS = ("order", "cancel", "power", "coolant")
_DIGITS = 2
"""Finer changes are not worth a message."""


class EngineeringPanel:
    name = "engineering"

    def is_open(self, world: World, player: str) -> bool:
        return _ship_of(world, player) is not None

    def view(self, world: World, player: str) -> EngineeringView:
        ship, internals = _own_ship(world, player), world.service(Internals)
        power, coolant, heat = internals.power(ship), internals.coolant(ship), internals.heat(ship)
        return EngineeringView(
            kind="engineering",
            ship=ship,
            corridors=list(internals.deck(ship).corridors),
            nodes=_nodes(world, ship),
            fires=list(internals.fires(ship)),
            teams=[_team(team) for team in internals.teams(ship)],
            systems=[
                SystemView(name=one, power=power[one], coolant=coolant[one], heat=round(heat[one], _DIGITS))
                for one in SYSTEMS
            ],
            coefficients={name: round(one, _DIGITS) for name, one in internals.effectiveness(ship).items()},
            most_power=MAX_POWER,
            coolant=internals.free_coolant(ship) + sum(coolant.values()),
            priorities=dict(PRIORITIES) if world.has_service(WorkOrders) else {},
        )

    def act(self, world: World, player: str, message: PanelCommand) -> None:
        command = checks.choice(message.command, "engineering command", _COMMANDS)
        ship, internals = _own_ship(world, player), world.service(Internals)
        if command in ("power", "coolant"):
            setter = internals.set_power if command == "power" else internals.set_coolant
            setter(
                ship, checks.choice(message.target, "system", SYSTEMS), checks.number(message.value, "value")
            )
            return
        if not world.has_service(WorkOrders):
            raise CrumpleError("This game takes no work orders. They need the kit vehicle.condition.")
        node, orders = message.target, world.service(WorkOrders)
        if node is None or node not in internals.nodes(ship):
            raise CrumpleError(f"{quote(node)} is not a node of your ship, {ship}.")
        priority = None if message.value is None else checks.whole(message.value, "value")
        if command == "cancel":
            orders.work_order_cancel(node)
        elif all(order.node != node for order in orders.work_order_list(ship)):
            orders.work_order_add(None, node, priority=priority)
        elif priority is not None:
            orders.work_order_set_priority(node, priority)


def _ship_of(world: World, player: str) -> str | None:
    if not (world.has_service(Internals) and world.has_service(Drive)):
        return None
    try:
        ship = world.service(Drive).vehicle_of(player)
    except CrumpleError:  # a script has despawned the player
        return None
    return ship if ship is not None and ship in world.service(Internals) else None


def _own_ship(world: World, player: str) -> str:
    if (ship := _ship_of(world, player)) is None:
        raise CrumpleError("You are not flying a ship that has an interior.")
    return ship


def _nodes(world: World, ship: str) -> list[NodeView]:
    internals = world.service(Internals)
    views = {
        node.id: NodeView(
            id=node.id,
            room=node.name,
            x=node.cell[0],
            y=node.cell[1],
            system=node.system,
            tier="damaged" if node.damaged else "nominal",
        )
        for node in map(internals.node, internals.nodes(ship))
    }
    if world.has_service(WorkOrders):
        orders = world.service(WorkOrders)
        for node, tier in world.service(Condition).tiers(ship).items():
            views[node].tier, views[node].wanted = tier, orders.work_order_kind_wanted(node)
        for order in orders.work_order_list(ship):
            views[order.node].order = OrderView(kind=order.kind, priority=order.priority)
    return list(views.values())


def _team(team: Team) -> TeamView:
    x, y = team.cell
    progress = round(team.progress, _DIGITS)
    return TeamView(
        id=team.id, x=x, y=y, hp=team.hp, max_hp=team.max_hp, doing=team.activity, progress=progress
    )
