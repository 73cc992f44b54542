"""The service `inventory.pickups`: items in the world that players collect."""

import math
from dataclasses import dataclass, field

import numpy as np

from crumple.core.context import Context
from crumple.core.kit import Service
from crumple.kits.play.actions import Actions
from crumple.kits.play.inventory.contract import PickedUp, Pickup, PickupDocument, PickupHook
from crumple.kits.play.inventory.distance import carrier, gap, position_of
from crumple.kits.play.inventory.service import Inventory
from crumple.kits.world.spawn import Spawner
from crumple.physics import Bodies


@dataclass
class PickupState:
    taken_tick: dict[str, int] = field(default_factory=dict)
    declined: list[tuple[str, str]] = field(default_factory=list)
    """Player and pickup pairs that the hook refused, until the player moves away."""


class Pickups(Service):
    name = "inventory.pickups"

    def __init__(self, ctx: Context, inventory: Inventory) -> None:
        super().__init__(ctx)
        self._inventory, self._state = inventory, ctx.state(PickupState, "pickups")
        self._spawner, self._bodies = ctx.service(Spawner), ctx.service(Bodies)
        self._actions = ctx.service(Actions)
        self._layout: list[PickupDocument] = []
        self._spots = np.zeros(0, complex)
        """x + zi, which makes the distance to all of them two NumPy calls."""

    def pickups(self) -> list[Pickup]:
        """All of them, taken or not."""
        return [
            Pickup(
                id=one.id,
                item=one.item,
                count=one.count,
                at=self._spawner.position(one.at),
                colour=self._inventory.item(one.item).colour,
            )
            for one in self._layout
        ]

    def taken(self) -> list[str]:
        """Those that are not there now."""
        return [one.id for one in self._layout if self._is_gone(one)]

    # For the kit.

    def load_layout(self) -> None:
        self._layout = [
            one if one.id else one.model_copy(update={"id": f"pickup_{index}"})
            for index, one in enumerate(self._ctx.documents("pickups", PickupDocument))
        ]
        self._spots = np.array([complex(one.at[0], one.at[-1]) for one in self._layout], complex)

    def gather(self, reach: float) -> None:
        if not self._layout:
            return
        before, self._state.declined = self._state.declined, []
        for player in self._actions.players():
            mover = carrier(self._ctx, player)
            for pickup in self._touched(mover, reach):
                if (player, pickup.id) in before or not self._offer(pickup, player, mover):
                    self._state.declined.append((player, pickup.id))

    def _touched(self, mover: str, reach: float) -> list[PickupDocument]:
        if (at := position_of(self._ctx, mover)) is None:
            return []
        bulk = math.hypot(*self._bodies.size(mover)) if mover in self._bodies.table else 0.0
        near = (
            self._layout[i] for i in (abs(self._spots - complex(at[0], at[2])) <= reach + bulk).nonzero()[0]
        )
        return [
            one
            for one in near
            if not self._is_gone(one) and gap(self._ctx, mover, self._spawner.position(one.at)) <= reach
        ]

    def _offer(self, pickup: PickupDocument, player: str, mover: str) -> bool:
        """Returns False if the hook is why it stays."""
        ctx, inventory, item = self._ctx, self._inventory, pickup.item

        def bag_for(count: int) -> str | None:
            return next((bag for bag in (player, mover) if inventory.room(item, bag) >= count), None)

        if bag_for(pickup.count) is None:
            return True
        answer = ctx.ask(PickupHook(pickup=pickup.id, player=player, item=item, count=pickup.count))
        if answer.cancelled or (into := bag_for(answer.count)) is None:
            return False
        self._state.taken_tick[pickup.id] = ctx.tick
        inventory.give(item, answer.count, into)
        ctx.emit(PickedUp(pickup=pickup.id, player=player, into=into, item=item, count=answer.count))
        return True

    def _is_gone(self, pickup: PickupDocument) -> bool:
        since = self._state.taken_tick.get(pickup.id)
        if since is None:
            return False
        return pickup.respawn is None or self._ctx.tick - since < self._ctx.ticks(pickup.respawn)
