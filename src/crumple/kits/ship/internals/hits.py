"""Wires the rooms pass, and does what follows from a hit inside: to teams, nodes and fires."""

import numpy as np

from crumple.core.context import Context
from crumple.core.refs import Ref
from crumple.core.symbols import symbol, text_of, word_of
from crumple.core.tables import Block
from crumple.core.vectors import vec
from crumple.kits.play.combat import CombatDamaged
from crumple.kits.play.routes import DamageInternal
from crumple.kits.ship.internals.contract import BreakHook, HitHook, InternalsSettings, node_id
from crumple.kits.ship.internals.corridors import neighbours
from crumple.kits.ship.internals.crews import Crews
from crumple.kits.ship.internals.interiors import Interiors
from crumple.kits.ship.internals.layout import Cell
from crumple.kits.ship.internals.nodes import DamageCause, Nodes
from crumple.kits.ship.internals.rooms_pass import land_strikes, strike_combatant, strike_vehicles
from crumple.kits.ship.internals.rows import RoomTables, Strike
from crumple.kits.vehicle.core import DamagePass, Health, HitRow, Pass, has_point
from crumple.physics import Bodies


class Hits:
    def __init__(self, ctx: Context, interiors: Interiors, nodes: Nodes, crews: Crews) -> None:
        self._ctx, self._interiors, self._nodes, self._crews = ctx, interiors, nodes, crews
        self._random, self._strikes = ctx.random("hits"), ctx.scratch_pool(Strike)
        self._harmless_kinds = Ref(np.zeros(0, np.int64))
        tables = RoomTables(
            ships=interiors.table,
            lookup=interiors.table.lookup,
            broken=interiors.broken_nodes,
            decks=interiors.deck_rows,
            strikes=self._strikes,
            random=self._random,
            harmless_kinds=self._harmless_kinds,
            settings=ctx.settings_row(InternalsSettings),
            pipeline=ctx.service(Health).pipeline,
            bodies=ctx.service(Bodies).view,
            clock=ctx.clock,
            hit_hook=ctx.question(HitHook),
            break_hook=ctx.question(BreakHook),
            may_break=ctx.bind(self._may_break),
            report=ctx.bind(lambda _: self._follow_strikes()),
        )
        self._land = ctx.bind(land_strikes, tables)
        ctx.contribute(DamagePass, DamagePass(Pass.ROOMS, ctx.bind(strike_vehicles, tables, self._land)))
        ctx.on(CombatDamaged, strike_combatant, tables, self._land)

    def prepare(self) -> None:
        kinds = self._interiors.settings().harmless_kinds
        self._harmless_kinds.set(np.array([symbol(kind) for kind in kinds], np.int64))

    def strike(self, ship: str, cell: Cell | None, source: str | None) -> str | None:
        """Returns the node that broke, if one did."""
        row, strike = self._interiors.table.index(ship), self._strikes.add()
        strike.ship, strike.hit.kind, strike.hit.source = row, symbol("script"), symbol(source)
        if cell is not None:
            strike.x, strike.y = cell
        self._land()
        broken = node_id(ship, (strike.landed_x, strike.landed_y)) if strike.broke else None
        self._follow_strikes()
        return broken

    def spread_fires(self) -> None:
        burning, tick = self._interiors.state.burning, self._ctx.tick
        if burning and min(burning.values()) <= tick:
            for ship in [ship for ship, due in burning.items() if due <= tick]:
                self._spread(ship)

    def _may_break(self, at: int) -> bool:
        strike = self._strikes[at]
        ship, cell = self._interiors.table.entity_at(strike.ship), (strike.landed_x, strike.landed_y)
        return self._nodes.may_break(ship, cell, DamageCause("hit", text_of(strike.hit.source)))

    def _follow_strikes(self) -> None:
        """The teams of each ship choose their work once, however often it was struck."""
        # Copies, since a foreman may cause further strikes.
        strikes = Block(Strike, len(self._strikes), self._strikes.dump().memory).items
        self._strikes.clear()
        ships = [self._follow(strikes[at]) for at in range(len(strikes)) if strikes[at].landed]
        for ship in dict.fromkeys(ships):
            self._crews.update(ship)

    def _follow(self, strike: Strike) -> str:
        ship, source = self._interiors.table.entity_at(strike.ship), text_of(strike.hit.source)
        struck, landed = (strike.x, strike.y), (strike.landed_x, strike.landed_y)
        if self._ctx.heard(DamageInternal):
            self._emit_route(ship, landed, strike.hit)
        for team, crew in self._interiors.crews(ship).items():
            if crew.cell in (struck, landed):
                self._crews.hurt(team, 1)
        if strike.broke:
            self._nodes.struck(ship, landed, DamageCause("hit", source))
        elif landed not in self._interiors.deck(ship).nodes:
            self._nodes.ignite(ship, landed, source)
        return ship

    def _emit_route(self, ship: str, cell: Cell, hit: HitRow) -> None:
        room = self._interiors.deck(ship).nodes.get(cell)
        self._ctx.emit(
            DamageInternal(
                target=ship,
                origin=text_of(hit.origin or hit.source),
                source=text_of(hit.source),
                instigator=text_of(hit.instigator or hit.source),
                amount=hit.amount,
                kind=word_of(hit.kind),
                point=vec(hit.point) if has_point(hit.point) else None,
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
