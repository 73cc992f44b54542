"""A language-neutral schema of the wire messages, which the code generators read."""

import dataclasses
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from crumple.core.record import camel, plain
from crumple.core.schema import field_types
from crumple.frontends.wire.messages import ClientMessage, ServerMessage

ScalarKind = Literal["string", "float", "int", "bool", "any"]

_SCALARS: dict[Any, ScalarKind] = {str: "string", float: "float", int: "int", bool: "bool", Any: "any"}


@dataclass(frozen=True)
class Scalar:
    """`any` is any JSON value. An `int` can need 54 bits."""

    kind: ScalarKind


@dataclass(frozen=True)
class Choice:
    """One of these strings."""

    values: tuple[str, ...]


@dataclass(frozen=True)
class Fixed:
    """An array of a set length, such as a vector."""

    items: tuple["WireType", ...]


@dataclass(frozen=True)
class ListOf:
    item: "WireType"


@dataclass(frozen=True)
class MapOf:
    """An object with any keys."""

    value: "WireType"


@dataclass(frozen=True)
class Named:
    """A record, by its key in `Wire.records`."""

    name: str


@dataclass(frozen=True)
class OneOf:
    options: tuple["WireType", ...]


@dataclass(frozen=True)
class Nullable:
    inner: "WireType"


WireType = Scalar | Choice | Fixed | ListOf | MapOf | Named | OneOf | Nullable


@dataclass(frozen=True)
class Member:
    name: str
    """In snake case."""
    key: str
    """As it is in JSON."""
    shape: WireType
    required: bool
    default: Any
    """What its absence means, as JSON data. None if it is required."""


@dataclass(frozen=True)
class RecordLayout:
    """One record."""

    name: str
    doc: str
    """The first paragraph of its docstring, on one line. Empty if it has none."""
    members: tuple[Member, ...]

    @property
    def tag(self) -> tuple[str, str] | None:
        """The key and value that distinguish it from the others of a union, such as `("type", "hello")`."""
        for member in self.members:
            if isinstance(member.shape, Choice) and len(member.shape.values) == 1:
                return member.key, member.shape.values[0]
        return None


@dataclass(frozen=True)
class Wire:
    client: tuple[str, ...]
    """The names of the messages that a client sends."""
    server: tuple[str, ...]
    records: dict[str, RecordLayout]
    """Every message, and then every record that they reach, breadth first."""


def wire() -> Wire:
    client, server = get_args(ClientMessage), get_args(ServerMessage)
    reached = [*client, *server]
    records: dict[str, RecordLayout] = {}
    for record in reached:  # Grows as it is walked.
        if record.__name__ in records:
            raise TypeError(f"Two records on the wire are called {record.__name__}. Rename one.")
        records[record.__name__] = _layout(record, reached)
    return Wire(tuple(kind.__name__ for kind in client), tuple(kind.__name__ for kind in server), records)


def _layout(record: type, reached: list[type]) -> RecordLayout:
    types = field_types(record)
    members = []
    for field in dataclasses.fields(record):
        default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        required = default is dataclasses.MISSING
        key = camel(field.name)
        shape = _shape(types[key], reached)
        members.append(
            Member(field.name.rstrip("_"), key, shape, required, None if required else plain(default))
        )
    doc = record.__doc__ or ""
    if doc.startswith(f"{record.__name__}("):  # A dataclass without a docstring is given its signature.
        doc = ""
    return RecordLayout(record.__name__, " ".join(doc.split("\n\n")[0].split()), tuple(members))


def _shape(kind: Any, reached: list[type]) -> WireType:
    """Records that `kind` mentions are added to `reached`."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _shape(inner[0], reached)
    if origin is Literal:
        return Choice(inner)
    if origin in (Union, UnionType):
        options = tuple(_shape(option, reached) for option in inner if option is not NoneType)
        shape = options[0] if len(options) == 1 else OneOf(options)
        return Nullable(shape) if NoneType in inner else shape
    if origin is list or (origin is tuple and inner[-1] is ...):
        return ListOf(_shape(inner[0], reached))
    if origin is tuple:
        return Fixed(tuple(_shape(item, reached) for item in inner))
    if origin is dict:
        return MapOf(_shape(inner[1], reached))
    if kind in _SCALARS:
        return Scalar(_SCALARS[kind])
    if kind not in reached:
        reached.append(kind)
    return Named(kind.__name__)
