"""What broken wrecks drop, and who takes it."""

from dataclasses import dataclass, field

from crumple.core.context import Context
from crumple.core.errors import CrumpleError
from crumple.core.vectors import Vec
from crumple.kits.play.actions import Actions
from crumple.kits.play.inventory import Inventory, carrier, gap
from crumple.kits.world.spawn import EntitySpawned
from crumple.kits.world.wrecks.contract import Loot, LootChance, LootDropped, LootTaken

_KIND = "loot"


@dataclass
class LootState:
    loot: dict[str, Loot] = field(default_factory=dict)


class LootSystem:
    def __init__(self, ctx: Context) -> None:
        self._ctx, self._actions, self.state = ctx, ctx.service(Actions), ctx.state(LootState, "loot")

    def check(self, loot: list[LootChance] | None, where: str) -> None:
        if inventory := self._ctx.find(Inventory):
            for one in loot or ():
                inventory.item(one.item, where)

    def drop(self, wreck: str, what: LootChance, at: Vec) -> str:
        entity = self._ctx.entities.create(_KIND)
        self.state.loot[entity] = Loot(entity=entity, item=what.item, count=what.count, at=at)
        self._ctx.emit(EntitySpawned(entity=entity, kind=_KIND, archetype=_KIND))
        self._ctx.emit(LootDropped(loot=entity, wreck=wreck, item=what.item, count=what.count, at=at))
        return entity

    def gather(self, reach: float) -> None:
        for player in self._actions.players() if self.state.loot else ():
            mover = carrier(self._ctx, player)
            for loot in list(self.state.loot.values()):
                if gap(self._ctx, mover, loot.at) <= reach:
                    self._offer(loot, player, mover)

    def _offer(self, loot: Loot, player: str, mover: str) -> None:
        into = None
        if inventory := self._inventory_for(loot.item):
            into = next(
                (bag for bag in (player, mover) if inventory.room(loot.item, bag) >= loot.count), None
            )
            if into is None:
                return
            inventory.give(loot.item, loot.count, into)
        del self.state.loot[loot.entity]
        self._ctx.emit(
            LootTaken(loot=loot.entity, player=player, into=into, item=loot.item, count=loot.count)
        )
        self._ctx.despawn(loot.entity)

    def _inventory_for(self, item: str) -> Inventory | None:
        """Also None if the item is unlisted, as the default may be: that loot is only reported."""
        if inventory := self._ctx.find(Inventory):
            try:
                inventory.item(item)
            except CrumpleError:
                return None
        return inventory
