"""Data taps: changes to a hook's payload, written as JSON."""

from collections.abc import Collection, Iterator, Mapping
from types import GenericAlias
from typing import Annotated, Any, Literal, Protocol, Self

from pydantic import Field, JsonValue, model_validator

from crumple.core.errors import unknown
from crumple.core.record import camel
from crumple.core.schema import Name, Settings, canonical, field_types

MAX_CONDITIONS = 16

Priority = Annotated[int, Field(ge=-1000, le=1000)]
Op = Literal["==", "!=", "<", "<=", ">", ">=", "in", "nin"]

EDITS = ("set", "add", "mul", "min", "max")
"""In the order that they apply. `min` is a floor and `max` a ceiling."""


class WorldQueries(Protocol):
    """What a condition may ask about the world."""

    def variable(self, name: str) -> Any: ...
    def tags_of(self, entity: object) -> tuple[str, ...]: ...


class Predicate(Settings):
    """A comparison of a payload field or a variable, a test for a tag, or a combination of conditions."""

    field: Name | None = None
    var: Name | None = None
    op: Op = "=="
    value: JsonValue = None
    has_tag: Name | None = Field(
        None, description="The entity in `field` (else the first field) has this tag"
    )
    all: list["Predicate"] | None = None
    any: list["Predicate"] | None = None
    not_: "Predicate | None" = None

    @model_validator(mode="before")
    @classmethod
    def _orders_by_number(cls, data: Any) -> Any:
        if isinstance(data, Mapping) and data.get("op") in ("<", "<=", ">", ">=") and "value" in data:
            return {**data, "value": canonical(float, data["value"])}
        return data

    @model_validator(mode="after")
    def _has_one_meaning(self) -> Self:
        meanings = (self.has_tag or self.field, self.var, self.all, self.any, self.not_)
        if sum(meaning is not None for meaning in meanings) != 1:
            raise ValueError("a condition needs exactly one of field, var, has_tag, all, any and not")
        if (self.field or self.var) and not self.has_tag and "value" not in self.model_fields_set:
            raise ValueError("a comparison needs a value")
        if self.op in ("in", "nin") and not isinstance(self.value, list):
            raise ValueError(f"{self.op!r} needs a list as its value")
        if self.op in ("<", "<=", ">", ">=") and not isinstance(self.value, int | float):
            raise ValueError(f"{self.op!r} needs a number as its value")
        return self

    def normalised_for(self, payload: type) -> Self:
        """With fields in their JSON spelling, and "100" as a number where the field is one."""
        changes: dict[str, Any] = {}
        if self.field and (kind := field_types(payload).get(camel(self.field))):
            changes["field"] = camel(self.field)
            if "value" in self.model_fields_set:
                changes["value"] = canonical(
                    GenericAlias(list, kind) if self.op in ("in", "nin") else kind, self.value
                )
        for name in ("all", "any"):
            if inner := getattr(self, name):
                changes[name] = [condition.normalised_for(payload) for condition in inner]
        if self.not_:
            changes["not_"] = self.not_.normalised_for(payload)
        return self.model_copy(update=changes)

    def leaves(self) -> Iterator["Predicate"]:
        inner = [self.not_] if self.not_ else self.all or self.any or []
        if not inner:
            yield self
        for condition in inner:
            yield from condition.leaves()


class Tap(Settings):
    """When a hook is asked and `match` and `if` hold, edit its payload or cancel it."""

    id: Name | None = None
    hook: Name
    priority: Priority = Field(0, description="Higher runs first")
    match: dict[str, JsonValue] = Field({}, description="Payload fields that must be equal")
    if_: list[Predicate] | Predicate = Field([], description="Conditions that must all hold")
    set: dict[str, JsonValue] = {}
    add: dict[str, float] = {}
    mul: dict[str, float] = {}
    min: dict[str, float] = Field({}, description="Floors")
    max: dict[str, float] = Field({}, description="Ceilings")
    cancel: bool = False
    reason: str = Field("", max_length=200)
    enabled: bool = True

    @model_validator(mode="after")
    def _has_few_conditions(self) -> Self:
        if len(self.comparisons()) > MAX_CONDITIONS:
            raise ValueError(f"a tap holds at most {MAX_CONDITIONS} conditions")
        return self

    def conditions(self) -> list[Predicate]:
        return self.if_ if isinstance(self.if_, list) else [self.if_]

    def comparisons(self) -> list[Predicate]:
        return [leaf for condition in self.conditions() for leaf in condition.leaves()]

    def normalised_for(self, payload: type) -> Self:
        """With fields in their JSON spelling, and "100" as a number where the field is one."""
        changes = {
            name: canonical(payload, given) for name in ("match", "set") if (given := getattr(self, name))
        }
        for name in ("add", "mul", "min", "max"):
            if given := getattr(self, name):
                changes[name] = {key: float(value) for key, value in canonical(payload, given).items()}
        if self.if_:
            conditions = [condition.normalised_for(payload) for condition in self.conditions()]
            changes["if_"] = conditions if isinstance(self.if_, list) else conditions[0]
        return self.model_copy(update=changes)

    def written(self) -> list[str]:
        """The payload fields that the tap writes."""
        return [key for edit in EDITS for key in getattr(self, edit)]

    def fields(self) -> list[str]:
        """Every payload field that the tap names."""
        return [*self.match, *self.written(), *(leaf.field for leaf in self.comparisons() if leaf.field)]

    def check_fields(self, payload: Collection[str], where: str) -> None:
        for key in self.fields():
            if key not in payload:
                raise unknown(f"{self.hook} field", key, payload, where)
