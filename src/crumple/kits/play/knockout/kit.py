"""Registration of `match.knockout`."""

from collections.abc import Mapping
from typing import Any

from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.kits.play.knockout import contract
from crumple.kits.play.knockout.contract import KnockoutSettings
from crumple.kits.play.knockout.referee import Referee
from crumple.kits.play.knockout.state import MatchState
from crumple.kits.play.zone import Expelled, PauseCondition
from crumple.kits.vehicle.core import Collided, CombatKilled, Damaged, Destroyed, Fleet, Spawned


class KnockoutKit(Kit):
    """A countdown, lives and respawns. The last contestant with a life left wins."""

    id = "match.knockout"
    provides = ("objective.knockout",)
    requires = ("game.engine", "vehicle.core", "input.actions")
    after = ("zone.storm",)
    events = (
        contract.MatchStarted,
        contract.Fell,
        contract.Respawned,
        contract.Eliminated,
        contract.Finished,
    )
    hooks = (contract.FallHook, contract.RespawnHook, contract.EndHook)
    settings: KnockoutSettings

    def wire(self) -> None:
        ctx = self.ctx
        self._match = ctx.state(MatchState)
        referee = self.referee = Referee(self, self._match)
        knockout = self.knockout = ctx.provide(referee.knockout)
        ctx.each_tick(Phase.INTEND, referee.begin_tick)
        ctx.each_tick(Phase.RULES, referee.end_tick)
        ctx.on(Spawned, lambda _: referee.enrol())
        ctx.on(Collided, referee.on_collided)
        ctx.on(Damaged, referee.on_damaged)
        ctx.on(Destroyed, referee.on_destroyed)
        ctx.on(Expelled, referee.on_expelled)
        ctx.on(CombatKilled, referee.on_killed)
        ctx.on(contract.Eliminated, referee.on_eliminated)
        ctx.contribute(PauseCondition, PauseCondition(lambda: knockout.phase() != "playing"))

        ctx.service(Fleet).variable(ctx, "knockout.lives", self._lives, "A contestant's lives")
        ctx.service(Fleet).variable(
            ctx, "knockout.stallLeft", referee.stall_left, "Seconds until one that cannot move loses a life"
        )
        ctx.variable("knockout.phase", lambda _: knockout.phase(), "countdown, playing or finished")
        ctx.variable("knockout.countdown", lambda _: knockout.countdown(), "Seconds until the start")
        ctx.variable("knockout.timeLeft", lambda _: knockout.time_left(), "Seconds, if there is a time limit")
        ctx.variable("knockout.alive", lambda _: len(knockout.alive()), "Contestants with a life left")
        ctx.variable("knockout.winner", lambda _: knockout.winner(), "The entity that won")

    def start(self) -> None:
        self.referee.enrol_all()

    def configured(self, before: KnockoutSettings) -> None:
        for contestant in self._match.contestants.values():
            if contestant.lives and not self._match.finished:
                contestant.lives = max(1, contestant.lives + self.settings.lives - before.lives)

    def stop(self) -> None:
        for entity in self._match.contestants:
            self.referee.release_vehicle(entity)

    def forget(self, entity: str) -> None:
        self.referee.forget(entity)

    def explain(self, entity: str) -> Mapping[str, Any]:
        lives = self._lives(entity)
        if lives is None:
            return {}
        notes = []
        if not lives:
            notes.append("It is out of the match.")
        elif self.knockout.sidelined(entity):
            notes.append("It lost a life, and comes back as soon as its wait is over and a spot is free.")
        elif seconds := self.knockout.countdown():
            notes.append(f"The countdown holds it for another {seconds:.1f} s.")
        elif (left := self.referee.stall_left(entity)) is not None:
            notes.append(f"Unless it can move again in {left:.1f} s, it loses a life.")
        return {"match": {"owner": self.id, "lives": lives}, "notes": notes}

    def _lives(self, vehicle: str) -> int | None:
        contestant = self.referee.entrants().get(vehicle)
        return None if contestant is None else contestant.lives
