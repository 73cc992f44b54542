"""Maps events to timeline marks and spans: their lane, their label, and their role in an incident."""

from dataclasses import dataclass
from typing import Any, Literal

from crumple.kits.vehicle.components import fault_label, part_label

Lane = Literal["physics", "damage", "control", "task"]
Tone = Literal["plain", "good", "bad"]
LANES: tuple[Lane, ...] = ("physics", "damage", "control", "task")
MIN_IMPACT_MPS = 4.0
"""A slower contact begins an incident only if it does damage."""
KMH_PER_MPS = 3.6
OUT_OF_CONTROL = "out of control"


@dataclass
class Mark:
    """A point on a timeline. `other` is an entity whose name completes the text."""

    lane: Lane
    text: str
    other: str | None = None
    tone: Tone = "plain"
    opens: bool = False
    """It begins an incident, or keeps one going."""
    ending: str = ""
    """How the incident ended, unless a later mark says otherwise."""
    final: bool = False
    """Nothing more can happen in this life."""
    speed: float = 0.0
    """Of an impact, m/s."""
    lost: float = 0.0
    """Health lost."""
    part: str = ""
    time: float = 0.0


@dataclass
class Span:
    """An interval on a timeline."""

    lane: Lane
    text: str
    holds: bool = False
    """An incident is not over while it lasts."""
    start: float = 0.0
    end: float = float("inf")


def words(name: str) -> str:
    return name.replace("_", " ")


def mark_of(event: Any) -> Mark | None:
    return _physics(event) or _damage(event) or _control(event) or _task(event)


def span_of(event: Any) -> tuple[str, Span | None] | None:
    """The state that an event changes, and what it becomes: None if it is over."""
    match event.topic:
        case "vehicle.control.lost":
            return "loss", Span("control", OUT_OF_CONTROL, holds=True)
        case "vehicle.control.regained":
            return "loss", None
        case "vehicle.reaction.started":
            return f"reaction {event.reaction}", Span("control", f"{words(event.reaction)} reaction", True)
        case "vehicle.reaction.ended":
            return f"reaction {event.reaction}", None
        case "task.started":
            return "goal", Span("task", f"goal: {words(event.kind)}")
        case "task.completed" | "task.failed":
            return "goal", None
    return None


def _physics(event: Any) -> Mark | None:
    match event.topic:
        case "vehicle.collided":
            text = f"{event.speed * KMH_PER_MPS:.0f} km/h impact with{'' if event.other else ' the ground'}"
            return Mark("physics", text, event.other, opens=event.speed >= MIN_IMPACT_MPS, speed=event.speed)
        case "vehicle.exploded":
            return Mark("physics", "exploded", tone="bad")
    return None


def _damage(event: Any) -> Mark | None:
    match event.topic:
        case "vehicle.damaged" if event.lost > 0:
            blamed = next((one for one in (event.instigator, event.source) if one), None)
            other = None if blamed == event.entity else blamed
            text = f"{words(event.kind)} damage{' from' if other else ''}"
            return Mark("damage", text, other, opens=True, lost=event.lost)
        case "vehicle.damage.refused":
            return Mark("damage", f"hit refused: {words(event.reason)}")
        case "vehicle.fault" if event.lifecycle in ("established", "escalated"):
            part = part_label(event.part)
            return Mark("damage", fault_label(event.part, event.state), tone="bad", opens=True, part=part)
        case "vehicle.fault" if event.lifecycle == "repaired":
            return Mark("damage", f"{part_label(event.part)} repaired", tone="good")
        case "vehicle.stage" if event.stage == "burning":
            return Mark("damage", "burning", tone="bad", ending="burning")
        case "vehicle.stage" if event.stage not in ("intact", "wrecked"):
            return Mark("damage", event.stage, tone="bad")
        case "vehicle.hazard":
            return Mark("damage", f"hazard: {words(event.hazard)}", tone="bad")
        case "vehicle.repaired":
            return Mark("damage", f"repaired to {event.health:.0f}", tone="good")
        case "vehicle.destroyed":
            return Mark("damage", "wrecked", tone="bad", opens=True, ending="wrecked", final=True)
    return None


def _control(event: Any) -> Mark | None:
    match event.topic:
        case "vehicle.control.changed":
            return Mark("control", f"control: {words(event.previous)} → {words(event.source)}")
        case "vehicle.control.refused":
            return Mark("control", f"{words(event.source)} refused: {words(event.reason)}")
        case "vehicle.capability.changed":
            shares = {name: getattr(event, name) for name in ("propel", "steer", "brake", "lane")}
            short = ", ".join(f"{name} {share:.0%}" for name, share in shares.items() if share < 0.995)
            return Mark("control", short or "fully capable")
        case "vehicle.control.lost":
            text = f"lost control: {words(event.trigger)}"
            return Mark("control", text, tone="bad", opens=True, ending=OUT_OF_CONTROL)
        case "vehicle.control.regained":
            return Mark("control", "regained control", tone="good", ending="recovered")
        case "vehicle.driver.failed":
            text = f"driver failed: {words(event.mode)}"
            return Mark("control", text, tone="bad", opens=True, ending="without its driver")
        case "vehicle.reaction.ended":
            text = f"{words(event.reaction)} reaction ended: {words(event.reason)}"
            return Mark("control", text, tone="bad" if event.exit == "failure" else "plain")
    return None


def _task(event: Any) -> Mark | None:
    match event.topic:
        case "task.started":
            return Mark("task", f"new goal: {words(event.kind)}")
        case "task.waypoint":
            return Mark("task", f"waypoint {event.index}")
        case "task.decided":
            return Mark("task", ": ".join(filter(None, (event.decision, words(event.reason)))))
        case "task.completed":
            return Mark("task", f"{words(event.kind)} completed", tone="good")
        case "task.failed":
            text = f"{words(event.kind)} failed: {words(event.reason)}"
            return Mark("task", text, tone="bad", ending="with its goal given up")
        case "recovery.requested":
            return Mark("task", "recovery requested")
        case "recovery.succeeded":
            return Mark("task", "recovery confirmed", tone="good", ending="recovered")
        case "recovery.failed":
            return Mark("task", f"recovery failed: {words(event.cause)}", tone="bad", ending="unrecovered")
        case "rivals.targeted":
            return Mark("task", "targets" if event.target else "has no target", event.target)
        case "knockout.fell":
            text = f"lost a life: {event.reason}"
            return Mark("task", text, tone="bad", opens=True, ending="a life down", final=True)
        case "knockout.eliminated":
            return Mark("task", "eliminated", tone="bad", ending="eliminated", final=True)
        case "knockout.respawned":
            return Mark("task", "respawned", tone="good")
    return None
