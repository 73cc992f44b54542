"""The combatant table's row, and the shield recharge kernel."""

from crumple.core.jit import helper, kernel
from crumple.core.tables import Group, Row, Rows


class Shield(Group):
    charge: float
    rated: float
    """What it holds at a strength of 1."""
    strength: float = 1.0
    regen: float = 1.0
    """These two factors are as they were set. A lone shield follows the mean of both sides'."""
    capacity: float
    regen_share: float
    """These two are derived from the factors."""
    hit_tick: int


class Combatant(Row):
    health: float
    """0 once it is dead."""
    max_health: float
    fore: Shield
    """The only shield, unless it is `split`."""
    aft: Shield
    regen_per_s: float
    delay_s: float
    immune_until_tick: int
    split: bool


@helper
def _refill(one: Combatant, shield: Shield, tick: int, dt: float) -> bool:
    """Says whether it has more to regain."""
    if shield.charge < shield.capacity and tick - shield.hit_tick > round(one.delay_s / dt):
        shield.charge = min(shield.capacity, shield.charge + one.regen_per_s * shield.regen_share * dt)
    return shield.charge < shield.capacity


@kernel
def recharge(combatants: Rows[Combatant], tick: int, dt: float) -> int:
    """Refill the shields that have been left alone. Returns how many are still not full."""
    drained = 0
    for row in range(len(combatants)):
        one = combatants[row]
        if one.health > 0.0:
            drained += _refill(one, one.fore, tick, dt)
            drained += _refill(one, one.aft, tick, dt)
    return drained
