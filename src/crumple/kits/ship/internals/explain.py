"""What `world.explain` says of the inside of a ship."""

from typing import Any

from crumple.kits.ship.internals.deck import SYSTEM_OF
from crumple.kits.ship.internals.interiors import Interiors
from crumple.kits.ship.internals.service import Internals

_HOT = 0.75


def explain(internals: Internals, interiors: Interiors, ship: str) -> dict[str, Any]:
    teams, fires, heat = internals.teams(ship), internals.fires(ship), internals.heat(ship)
    facts = {
        "owner": internals.name,
        "layout": internals.deck(ship).id,
        "systemDamage": internals.system_damage(ship),
        "coefficients": internals.coefficients(ship),
        "effectiveness": internals.effectiveness(ship),
        "power": internals.power(ship),
        "coolant": internals.coolant(ship),
        "heat": heat,
        "fires": fires,
        "teams": teams,
        "docked": internals.docked(ship),
    }
    if interiors.is_lost(ship):
        notes = ["It exploded when its last system node broke."] if internals.exploded(ship) else []
        return {"internals": facts, "notes": notes}
    notes = [
        f"Its {name.replace('_', ' ')} gives {share:.0%}: {_why(internals, interiors, ship, name)}."
        for name, share in internals.effectiveness(ship).items()
        if share < 1.0
    ]
    for system, level in heat.items():
        if level >= _HOT:
            state = "is overheated, and breaking" if level >= 1.0 else f"is at {level:.0%} heat"
            notes.append(f"Its {system} system {state}. Only coolant brings that down.")
    if fires:
        notes.append(f"It is on fire inside, at {', '.join(map(str, fires))}.")
    notes += [f"Team {team.id} is {team.activity}." for team in teams if team.activity != "idle"]
    if internals.docked(ship):
        notes.append("It is docked.")
    return {"internals": facts, "notes": notes}


def _why(internals: Internals, interiors: Interiors, ship: str, coefficient: str) -> str:
    cells, system = internals.deck(ship).serving[coefficient], SYSTEM_OF[coefficient]
    intact, power = interiors.intact(ship, cells), internals.power(ship)[system]
    worn = sum(interiors.weight(ship, cell) < 1.0 for cell in intact)
    causes = {
        f"{len(cells) - len(intact)} of {len(cells)} nodes broken": len(intact) < len(cells),
        f"{worn} of {len(cells)} nodes worn": worn > 0,
        f"{system} power at {power:g}": power < 1.0,
    }
    return ", ".join(cause for cause, holds in causes.items() if holds)
