"""Runs reactions. Each takes the controls through arbitration, and has a time limit."""

from crumple.core.kit import KitView
from crumple.kits.vehicle.core import Claims, Drive, Fleet
from crumple.kits.vehicle.recovery.contract import (
    ReactionEnded,
    ReactionHook,
    ReactionStarted,
    RecoverySettings,
)
from crumple.kits.vehicle.recovery.extension import Manoeuvre, Reaction, ReactionExit, RecoveryLaw
from crumple.kits.vehicle.recovery.state import RecoveryState
from crumple.physics import Bodies, Presence


class Reactions:
    def __init__(self, kit: KitView[RecoverySettings], state: RecoveryState) -> None:
        ctx = self._ctx = kit.ctx
        self._kit, self._state = kit, state
        self._fleet, self._drive, self._claims = ctx.service(Fleet), ctx.service(Drive), ctx.service(Claims)
        self._laws = ctx.contributions(RecoveryLaw)
        self._random = ctx.random()
        self._bodies = ctx.service(Bodies).table

    def law(self, entity: str) -> RecoveryLaw | None:
        kind = self._fleet.type_of(entity).name
        return next((law for law in self._laws if law.type_name == kind), None)

    def active(self, entity: str) -> list[Reaction]:
        return list(self._state.reactions.get(entity, {}).values())

    def start(self, entity: str, name: str, detail: str = "", strength: float = 1.0) -> bool:
        """Says whether it started. It replaces any reaction that uses the same source."""
        law = self.law(entity)
        manoeuvre = law.manoeuvres.get(name) if law else None
        if (
            manoeuvre is None
            or self._fleet.table[entity].vitals.wrecked
            or self._lacks_physics(entity, manoeuvre)
        ):
            return False
        answer = self._ctx.ask(ReactionHook(vehicle=entity, reaction=name, detail=detail, strength=strength))
        reaction = Reaction(name, detail, answer.strength, self._ctx.tick)
        if answer.cancelled or not manoeuvre.begin(entity, reaction, self._random.uniform(-1.0, 1.0)):
            return False
        self._end(entity, manoeuvre.source, ReactionExit("normal", "superseded"))
        if manoeuvre.commands:
            reaction.ticket = self._claims.claim(entity, manoeuvre.source)
        self._state.reactions.setdefault(entity, {})[manoeuvre.source] = reaction
        self._ctx.emit(ReactionStarted(entity=entity, reaction=name, detail=detail))
        return True

    def run(self) -> None:
        for entity, by_source in list(self._state.reactions.items()):
            for source, reaction in list(by_source.items()):
                law = self.law(entity)
                assert law is not None
                if ending := self._step(entity, reaction, law.manoeuvres[reaction.name]):
                    self._end(entity, source, ending)

    def end_all(self, entity: str, ending: ReactionExit) -> None:
        for source in list(self._state.reactions.get(entity, ())):
            self._end(entity, source, ending)

    def end_for(self, entity: str, part: str) -> None:
        """The part that set a reaction off has been repaired."""
        for source, reaction in list(self._state.reactions.get(entity, {}).items()):
            if reaction.detail == part:
                self._end(entity, source, ReactionExit("normal", "repaired"))

    def _step(self, entity: str, reaction: Reaction, manoeuvre: Manoeuvre) -> ReactionExit | None:
        settings, seconds = self._kit.settings, (self._ctx.tick - reaction.started_tick) / self._ctx.hz
        if reaction.ticket is not None and self._claims.staleness(reaction.ticket):
            return ReactionExit("normal", "new_source")
        if self._lacks_physics(entity, manoeuvre):
            return ReactionExit("failure", "distant")
        if self._bodies[entity].presence == Presence.WAITING:
            reaction.started_tick += 1  # its timer pauses while its body is frozen
            return None
        if ending := manoeuvre.exit(entity, reaction, seconds):
            return ending
        if seconds >= manoeuvre.limit_s(settings):
            return manoeuvre.at_limit(entity, reaction)
        if reaction.ticket is not None:
            self._drive.drive(
                entity, ticket=reaction.ticket, **manoeuvre.command(entity, reaction, seconds, settings)
            )
        return None

    def _lacks_physics(self, entity: str, manoeuvre: Manoeuvre) -> bool:
        """A reflex needs physics, which a distant vehicle has none of. A failed driver stays failed."""
        return manoeuvre.source == "reaction" and self._bodies[entity].presence == Presence.DISTANT

    def _end(self, entity: str, source: str, ending: ReactionExit) -> None:
        by_source = self._state.reactions.get(entity, {})
        if (reaction := by_source.pop(source, None)) is None:
            return
        if not by_source:
            del self._state.reactions[entity]
        if reaction.ticket is not None and not self._claims.staleness(reaction.ticket):
            self._claims.release(entity, source)
            if source == "post_failure":
                self._claims.leave_parked(entity)
        self._ctx.emit(
            ReactionEnded(entity=entity, reaction=reaction.name, exit=ending.kind, reason=ending.reason)
        )
