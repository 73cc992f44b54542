"""A combatant's one shield, or its fore and aft ones."""

from crumple.core import checks
from crumple.core.jit import helper
from crumple.core.ordering import NO_ROW, find_row
from crumple.core.state import Clock
from crumple.core.vectors import dot, sub, vec
from crumple.kits.play.combat.rows import Combatant, Shield
from crumple.kits.vehicle.core import HitRow, has_point
from crumple.physics import BodyView


def on_side(one: Combatant, side: str | None) -> tuple[Shield, ...]:
    """Both shields, or the one that covers a side."""
    if side is None:
        return one.fore, one.aft
    return (one.aft if checks.choice(side, "side", ("fore", "aft")) == "aft" and one.split else one.fore,)


@helper
def strikes_aft(bodies: BodyView, target: int, hit: HitRow) -> bool:
    """By where the hit lands, or else by where its source is. With neither, it counts as fore."""
    row, point = find_row(bodies.lookup, target), vec(hit.point)
    if not has_point(hit.point):
        source = find_row(bodies.lookup, hit.source)
        if source == NO_ROW:
            return False
        point = vec(bodies.rows[source].box_centre)
    if row == NO_ROW:
        return False
    return dot(sub(point, vec(bodies.rows[row].box_centre)), vec(bodies.rows[row].forward)) < 0.0


@helper
def recharge(one: Combatant, shield: Shield, clock: Clock) -> None:
    """A tick's worth, if it has been left alone."""
    if shield.charge < shield.capacity and clock.tick - shield.hit_tick > round(one.delay_s / clock.dt):
        shield.charge = min(shield.capacity, shield.charge + one.regen_per_s * shield.regen_share * clock.dt)


def resize(one: Combatant, fore: float, aft: float) -> None:
    """Set what the shields are rated at. Each keeps its share, and a new one is full."""
    for shield, rated in ((one.fore, fore), (one.aft, aft)):
        if rated != shield.rated:
            share = shield.charge / shield.rated if shield.rated else shield.strength * (one.health > 0.0)
            shield.charge, shield.rated = rated * share, rated
    apply_factors(one)


def factors(one: Combatant) -> tuple[float, ...]:
    return one.fore.strength, one.aft.strength, one.fore.regen, one.aft.regen


def apply_factors(one: Combatant) -> None:
    """A weakened shield loses at once what it cannot hold. A strengthened one has to fill."""
    for shield in (one.fore, one.aft):
        strength = shield.strength if one.split else (one.fore.strength + one.aft.strength) / 2.0
        shield.regen_share = shield.regen if one.split else (one.fore.regen + one.aft.regen) / 2.0
        shield.capacity = shield.rated * strength
        shield.charge = min(shield.charge, shield.capacity)


def fill(one: Combatant, amount: float) -> float:
    """Add up to an amount to each shield. Returns how much went in."""
    before = one.fore.charge + one.aft.charge
    for shield in (one.fore, one.aft):
        shield.charge = min(shield.capacity, shield.charge + amount)
    return one.fore.charge + one.aft.charge - before
