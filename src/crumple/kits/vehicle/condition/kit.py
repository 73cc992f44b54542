"""Registration of `vehicle.condition`."""

from collections.abc import Mapping
from typing import Any

from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.kits.play.combat import ShieldAbsorbed
from crumple.kits.ship.internals import Foreman
from crumple.kits.vehicle.components import PartWatcher
from crumple.kits.vehicle.condition.book import Book
from crumple.kits.vehicle.condition.contract import OrderAdded, OrderChanged, OrderClosed, TierChanged, split
from crumple.kits.vehicle.condition.ledger import Ledger
from crumple.kits.vehicle.condition.orders import WorkOrders
from crumple.kits.vehicle.condition.parts import VehicleParts
from crumple.kits.vehicle.condition.replication import WearReplicator
from crumple.kits.vehicle.condition.service import Condition
from crumple.kits.vehicle.condition.settings import ConditionSettings
from crumple.kits.vehicle.condition.ships import ShipNodes
from crumple.kits.vehicle.condition.sources import Sources
from crumple.kits.vehicle.core import Damaged, Fleet, Replicator
from crumple.kits.vehicle.spaceship import Fired


class ConditionKit(Kit):
    """Wear, tuning and work orders."""

    id = "vehicle.condition"
    requires = ("game.engine", "vehicle.core")
    after = ("vehicle.components", "ship.internals")
    events = (TierChanged, OrderAdded, OrderChanged, OrderClosed)
    settings: ConditionSettings

    def wire(self) -> None:
        ctx = self.ctx
        ledger = self._ledger = Ledger(ctx, lambda: self.settings)
        book = self._book = Book(ctx)
        sources = self._sources = Sources(ctx, ledger)
        parts, ships = VehicleParts(ctx, ledger), ShipNodes(ctx, ledger, book)
        self._ships = ships
        ledger.machinery += [ships, parts]
        ledger.when_changed.append(book.follow)
        self._condition = ctx.provide(Condition(ctx, ledger, parts))
        self._orders = ctx.provide(WorkOrders(ctx, ledger, book))
        ctx.contribute(PartWatcher, parts)
        ctx.contribute(Foreman, ships)
        ctx.contribute(Replicator, WearReplicator(ctx, ledger))
        # Through events, since an order can change while the teams are in the middle of choosing.
        ctx.on(OrderAdded, lambda news: ships.alert(news.entity))
        ctx.on(OrderChanged, lambda news: ships.alert(news.entity))
        ctx.on(OrderClosed, lambda news: ships.alert(news.entity))
        ctx.on(Fired, sources.fired)
        ctx.on(ShieldAbsorbed, sources.shielded)
        ctx.on(Damaged, sources.damaged)
        ctx.each_tick(Phase.RULES, sources.beat)
        about = "The tier of each part or node that is not nominal"
        ctx.service(Fleet).variable(ctx, "vehicle.tiers", self._notable, about)

    def start(self) -> None:
        self._ledger.tuning = self._ledger.derive_tuning()

    def restored(self, cache: bytes | None) -> None:
        self.start()

    def configured(self, before: ConditionSettings) -> None:
        """A setting that has just changed overrides an earlier `grid_set_wear_tuning`."""
        ledger, old = self._ledger, before.tuning.given()
        for key, value in self.settings.tuning.given().items():
            if old.get(key) != value:
                ledger.state.tuning.pop(key, None)
        ledger.retune(ledger.derive_tuning())

    def stop(self) -> None:
        for entity in list(self._book.state.by_entity):
            self._book.close_all(entity, "cancelled")
            self._ships.alert(entity)
        for entity in list(self._ledger.state.by_entity):
            self._ledger.renew(entity)

    def forget(self, entity: str) -> None:
        self._book.close_all(entity, "orphaned")
        self._ledger.state.by_entity.pop(entity, None)
        self._sources.state.by_entity.pop(entity, None)

    def explain(self, entity: str) -> Mapping[str, Any]:
        tiers = {name: tier for name, tier in self._notable(entity).items() if tier != "damaged"}
        orders = [order.to_json() for order in self._orders.work_order_list(entity)]
        if not tiers and not orders:
            return {}
        named = {tier: [name for name in tiers if tiers[name] == tier] for tier in ("worn", "tuned")}
        notes = [f"{tier.capitalize()}: {'; '.join(names)}." for tier, names in named.items() if names]
        return {"condition": {"tiers": tiers, "orders": orders}, "notes": notes}

    def _notable(self, entity: str) -> dict[str, str]:
        tiers = self._condition.tiers(entity)
        return {split(node)[1]: tier for node, tier in tiers.items() if tier != "nominal"}
