"""Settings, documents and events of `game.rules`."""

from typing import Annotated, Any, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from crumple.core.events import Event
from crumple.core.schema import Name, Settings
from crumple.core.taps import Predicate

MAX_RULES = 4096
MAX_ACTIONS = 32
MAX_COUNTERS = 256
MAX_COUNT = 1e15
PREFIX = "rules."
"""Of the kit's variables."""
MESSAGE, OWN_MESSAGE = "message", "ownMessage"

Seconds = Annotated[float, Field(ge=0, le=1e6)]
Count = Annotated[float, Field(ge=-MAX_COUNT, le=MAX_COUNT)]


class RulesSettings(Settings):
    counters: dict[str, Count] = Field(
        {}, max_length=MAX_COUNTERS, description="Starting values, by name. Each is the variable rules.NAME"
    )

    @field_validator("counters")
    @classmethod
    def _names_suit_variables(cls, counters: dict[str, float]) -> dict[str, float]:
        for name in counters:
            if name in (MESSAGE, OWN_MESSAGE):
                raise ValueError(f"{PREFIX}{name} is already a variable, so give the counter another name")
            if not name.isidentifier():
                raise ValueError(f"{name!r} must be one word of letters, digits and _, like top_score")
        return counters


class RuleAction(Settings):
    """A verb to run, or an event to emit."""

    verb: Name | None = None
    emit: Name | None = None
    with_: dict[str, JsonValue] = Field(
        {}, description="Arguments or fields. $FIELD, $player, $VARIABLE and @SCENE_ID are looked up"
    )

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if (self.verb is None) == (self.emit is None):
            raise ValueError("an action needs exactly one of verb and emit")
        return self


class Rule(Settings):
    """When something happens and `match` and `if` hold, run verbs or emit events."""

    id: Name | None = None
    on: Name | None = Field(None, description="An event. The start of the game is rules.started")
    every: float | None = Field(None, gt=0, le=1e6, description="Seconds between runs, in place of `on`")
    for_each: Name | None = Field(None, description="Run for each entity with this tag, as the field `each`")
    match: dict[str, JsonValue] = Field({}, description="Fields of the event that must be equal")
    if_: list[Predicate] | Predicate = Field([], description="Conditions that must all hold")
    do: Annotated[list[RuleAction], Field(min_length=1, max_length=MAX_ACTIONS)] | RuleAction
    once: bool = Field(False, description="Fire only once in a game")
    cooldown: Seconds = Field(0.0, description="Seconds before it can fire again")
    delay: Seconds = Field(0.0, description="Seconds between firing and acting")
    enabled: bool = True

    @model_validator(mode="after")
    def _has_one_trigger(self) -> Self:
        if (self.on is None) == (self.every is None):
            raise ValueError('a rule needs exactly one of on and every. The start is "on": "rules.started"')
        return self

    def actions(self) -> list[RuleAction]:
        return self.do if isinstance(self.do, list) else [self.do]


class RulesStarted(Event):
    """The game began or was reset, and its scene is in place."""

    topic = "rules.started"


class RuleFired(Event):
    """A rule's conditions held. Its actions follow, after any delay."""

    topic = "rules.fired"
    rule: str
    fields: dict[str, Any]


class RuleFailed(Event):
    """An action was refused. The rule's other actions, and the game, went on."""

    topic = "rules.failed"
    rule: str
    action: str
    reason: str


class Counted(Event):
    """A counter changed: the game's, or with `entity`, that entity's own."""

    topic = "rules.counted"
    name: str
    value: float
    entity: str | None = None


class MessageShown(Event):
    """Text was put on everyone's screen, or with `entity`, on that player's or driver's."""

    topic = "rules.message"
    text: str
    seconds: float
    entity: str | None = None
