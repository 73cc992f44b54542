"""Registration of `vehicle.condition`."""

from collections.abc import Mapping
from typing import Any

from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.kits.ship.internals import Foreman
from crumple.kits.vehicle.components import PartWatcher
from crumple.kits.vehicle.condition.contract import OrderAdded, OrderChanged, OrderClosed, TierChanged, split
from crumple.kits.vehicle.condition.order_store import OrderStore
from crumple.kits.vehicle.condition.orders import WorkOrders
from crumple.kits.vehicle.condition.parts import VehicleParts
from crumple.kits.vehicle.condition.replication import WearReplicator
from crumple.kits.vehicle.condition.service import Condition
from crumple.kits.vehicle.condition.settings import ConditionSettings
from crumple.kits.vehicle.condition.ships import ShipNodes
from crumple.kits.vehicle.condition.sources import WearSources
from crumple.kits.vehicle.condition.wear import WearModel
from crumple.kits.vehicle.core import Fleet, Replicator


class ConditionKit(Kit):
    """Wear, tuning and work orders."""

    id = "vehicle.condition"
    requires = ("game.engine", "vehicle.core")
    after = ("vehicle.components", "ship.internals")
    events = (TierChanged, OrderAdded, OrderChanged, OrderClosed)
    settings: ConditionSettings

    def wire(self) -> None:
        ctx = self.ctx
        model = self._model = WearModel(ctx, lambda: self.settings)
        order_store = self._order_store = OrderStore(ctx)
        sources = self._sources = WearSources(ctx, model)
        parts, ships = VehicleParts(ctx, model), ShipNodes(ctx, model, order_store)
        self._ships = ships
        model.providers += [ships, parts]
        model.when_changed.append(order_store.follow)
        self._condition = ctx.provide(Condition(ctx, model, parts))
        self._orders = ctx.provide(WorkOrders(ctx, model, order_store))
        ctx.contribute(PartWatcher, parts)
        ctx.contribute(Foreman, ships)
        ctx.contribute(Replicator, WearReplicator(ctx, model))
        # Through events, since an order can change while the teams are in the middle of choosing.
        ctx.on(OrderAdded, lambda event: ships.alert(event.entity))
        ctx.on(OrderChanged, lambda event: ships.alert(event.entity))
        ctx.on(OrderClosed, lambda event: ships.alert(event.entity))
        ctx.each_tick(Phase.RULES, sources.update)
        about = "The tier of each part or node that is not nominal"
        ctx.service(Fleet).variable(ctx, "vehicle.tiers", self._non_nominal_tiers, about)

    def start(self) -> None:
        self._model.tuning = self._model.derive_tuning()

    def restored(self, cache: bytes | None) -> None:
        self.start()

    def configured(self, before: ConditionSettings) -> None:
        """A setting that has just changed overrides an earlier `grid_set_wear_tuning`."""
        model, old = self._model, before.tuning.given()
        for key, value in self.settings.tuning.given().items():
            if old.get(key) != value:
                model.state.tuning.pop(key, None)
        model.retune(model.derive_tuning())

    def stop(self) -> None:
        for entity in list(self._order_store.state.by_entity):
            self._order_store.close_all(entity, "cancelled")
            self._ships.alert(entity)
        for entity in list(self._model.state.by_entity):
            self._model.renew(entity)

    def forget(self, entity: str) -> None:
        self._order_store.close_all(entity, "orphaned")
        self._model.state.by_entity.pop(entity, None)
        self._sources.state.by_entity.pop(entity, None)

    def explain(self, entity: str) -> Mapping[str, Any]:
        tiers = {name: tier for name, tier in self._non_nominal_tiers(entity).items() if tier != "damaged"}
        orders = [order.to_json() for order in self._orders.work_order_list(entity)]
        if not tiers and not orders:
            return {}
        named = {tier: [name for name in tiers if tiers[name] == tier] for tier in ("worn", "tuned")}
        notes = [f"{tier.capitalize()}: {'; '.join(names)}." for tier, names in named.items() if names]
        return {"condition": {"tiers": tiers, "orders": orders}, "notes": notes}

    def _non_nominal_tiers(self, entity: str) -> dict[str, str]:
        tiers = self._condition.tiers(entity)
        return {split(node)[1]: tier for node, tier in tiers.items() if tier != "nominal"}
