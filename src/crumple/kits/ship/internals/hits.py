"""Where a hit on the hull lands inside, and what it and the fires that it starts do there."""

from crumple.core.context import Context
from crumple.core.vectors import Vec, sub, to_local, vec
from crumple.kits.play.routes import DamageInternal
from crumple.kits.ship.internals.contract import HitHook, node_id
from crumple.kits.ship.internals.corridors import manhattan, neighbours
from crumple.kits.ship.internals.crews import Crews
from crumple.kits.ship.internals.interiors import Interiors
from crumple.kits.ship.internals.layout import Cell
from crumple.kits.ship.internals.nodes import DamageCause, Nodes
from crumple.physics import Bodies, axes


class Hits:
    def __init__(self, ctx: Context, interiors: Interiors, nodes: Nodes, crews: Crews) -> None:
        self._ctx, self._interiors, self._nodes, self._crews = ctx, interiors, nodes, crews
        self._bodies, self._random = ctx.service(Bodies), ctx.random("hits")

    def cell_under(self, ship: str, point: Vec | None) -> Cell:
        """The deck is stretched over the hull's box. A hit from no direction lands anywhere."""
        deck = self._interiors.deck(ship)
        if point is None or ship not in self._bodies.table:
            return list(deck.floor)[self._random.integers(len(deck.floor))]
        body = self._bodies.table[ship]
        port, _, ahead = to_local(axes(body), sub(point, vec(body.box_centre)))
        kept = 1.0 - self._interiors.settings().penetration * self._random.random()
        starboard, aft = (
            0.5 - 0.5 * kept * max(-1.0, min(1.0, share))
            for share in (port / body.half[0], ahead / body.half[2])
        )
        return deck.cell_at(starboard, aft)

    def strike(self, ship: str, cell: Cell, blame: DamageCause) -> str | None:
        """Returns the node that broke, if one did."""
        if not self._nodes.can_change(ship):
            return None
        answer = self._ctx.ask(HitHook(entity=ship, x=cell[0], y=cell[1], source=blame.source))
        if answer.cancelled:
            return None
        deck = self._interiors.deck(ship)
        landed = struck = deck.nearest_floor((answer.x, answer.y))
        if struck in self._interiors[ship].broken:
            intact = self._interiors.intact(ship, list(deck.nodes))
            landed = min(intact, key=lambda other: manhattan(struck, other), default=struck)
        self._report(ship, landed, blame)
        for team, crew in self._interiors.crews(ship).items():
            if crew.cell in (struck, landed):
                self._crews.hurt(team, 1)
        broke = landed in deck.nodes and self._nodes.damage(ship, landed, blame)
        if landed not in deck.nodes:
            self._nodes.ignite(ship, landed, blame.source)
        self._crews.update(ship)
        return node_id(ship, landed) if broke else None

    def spread_fires(self) -> None:
        burning, tick = self._interiors.state.burning, self._ctx.tick
        if burning and min(burning.values()) <= tick:
            for ship in [ship for ship, due in burning.items() if due <= tick]:
                self._spread(ship)

    def _report(self, ship: str, cell: Cell, blame: DamageCause) -> None:
        room = self._interiors.deck(ship).nodes.get(cell)
        self._ctx.emit(
            DamageInternal(
                target=ship,
                origin=blame.origin or blame.source,
                source=blame.source,
                instigator=blame.instigator or blame.source,
                amount=blame.amount,
                kind=blame.kind,
                point=blame.point,
                node=node_id(ship, cell) if room else None,
                system=room.system if room else None,
            )
        )

    def _spread(self, ship: str) -> None:
        inside, deck = self._interiors[ship], self._interiors.deck(ship)
        for fire in inside.fires:
            if fire.spread_tick <= self._ctx.tick:
                fire.spread_tick = self._nodes.next_spread_tick()
                fought = any(crew.working and crew.cell == fire.cell for crew in inside.crews)
                fuel = self._interiors.intact(
                    ship, [one for one in neighbours(fire.cell) if one in deck.nodes]
                )
                if fuel and not fought and self._interiors.settings().fire_seconds:
                    cell = fuel[self._random.integers(len(fuel))]
                    self._nodes.damage(ship, cell, DamageCause("fire", fire.source))
        self._nodes.fires_changed(ship)
        self._crews.update(ship)
