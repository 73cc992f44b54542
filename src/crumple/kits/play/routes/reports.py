"""Emits route events. Kits that apply damage call it, whether or not this kit is installed."""

from crumple.core.context import Context
from crumple.core.kit import Service
from crumple.kits.play.routes.contract import (
    ROUTES,
    Cause,
    DamageDestroy,
    DamageKilled,
    DamageObject,
    DamageRoute,
)


class Routes(Service):
    name = "damage.routes"

    def spellings(self) -> dict[str, str]:
        """The event behind each route."""
        return dict(ROUTES)


def report_hit(ctx: Context, target: str, cause: Cause, amount: float) -> None:
    _report(ctx, DamageObject, target, cause, amount, None)


def report_death(ctx: Context, target: str, cause: Cause) -> None:
    for route in (DamageDestroy, DamageKilled):
        _report(ctx, route, target, cause, cause.amount, target)


def _report(
    ctx: Context, route: type[DamageRoute], target: str, cause: Cause, amount: float, destroyed: str | None
) -> None:
    # Routes duplicate other events, so listeners for "*" get them only in a world that has the kit.
    if ctx.heard(route, by_name=ctx.find(Routes) is None):
        ctx.emit(
            route(
                target=target,
                origin=cause.origin or cause.source,
                source=cause.source,
                destroyed=destroyed,
                instigator=cause.instigator,
                amount=amount,
                kind=cause.kind,
                point=cause.point,
            )
        )
