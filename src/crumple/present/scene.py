"""A scene: the static geometry and the actors. It seldom changes."""

from dataclasses import field
from typing import Literal

from crumple.content.slots import BUILT_IN_MODELS, Flipbook, Slots
from crumple.core.record import Record
from crumple.core.schema import parse
from crumple.core.vectors import Quat, Vec, quat, vec
from crumple.kits.play.character import Characters
from crumple.kits.vehicle.boostpads import BoostPads
from crumple.kits.vehicle.core import Drive
from crumple.kits.world.sites import Site, Sites
from crumple.kits.world.spawn import Spawner
from crumple.kits.world.streaming import Streaming
from crumple.physics import Bodies, Shape
from crumple.present.actors import Actor, ActorReader
from crumple.present.landscape import Landscape, Terrain, Venue, read_landscape, read_terrain, read_venue
from crumple.world import World


class Solid(Record):
    """A wall, a ramp or a prop. A ramp rises toward its own +z."""

    id: str
    shape: Literal["box", "ramp"]
    fixed: bool
    at: Vec
    """The point under its middle. A prop's real position comes with the frames."""
    rotation: Quat
    size: Vec
    material: str
    archetype: str
    tags: list[str]
    model: str | None = None
    """In space, what to draw, stretched to `size`."""


class PadPlace(Record):
    id: str
    at: Vec
    big: bool


class Look(Record):
    """How damage is drawn."""

    deformation: bool = False
    max_dent: float = 0.0
    effects: bool = True
    flipbooks: dict[str, Flipbook]
    """The slot `vehicle_fx`: pictures for "smoke" and "fire", where the project has them."""


class Scene(Record):
    name: str
    description: str
    hz: int
    terrain: Terrain
    venue: Venue | None
    solids: list[Solid]
    actors: list[Actor]
    """Empty in a world with streaming, whose actors come and go with the frames."""
    pads: list[PadPlace]
    look: Look
    sites: list[Site] = field(default_factory=list)
    landscape: Landscape = field(default_factory=Landscape)
    space: bool = False
    """There is no ground and no sky."""


def describe_scene(world: World, terrain: Terrain | None = None) -> Scene:
    """`terrain` saves reading a heightmap that is known not to have changed."""
    about, bodies = world.about, world.service(Bodies)
    slots = parse(Slots, about.get("slots", {}), "slots")
    vehicles = dict.fromkeys(world.service(Drive).vehicles() if world.has_service(Drive) else ())
    people = set(world.service(Characters).people() if world.has_service(Characters) else ())
    pads = world.service(BoostPads).pads() if world.has_service(BoostPads) else []
    return Scene(
        name=about.get("name", ""),
        description=about.get("description", ""),
        hz=world.hz,
        terrain=terrain or read_terrain(bodies),
        venue=read_venue(world),
        solids=[
            _solid(world, entity)
            for entity in bodies.table
            if entity not in vehicles and entity not in people
        ],
        actors=[] if world.has_service(Streaming) else list(map(ActorReader(world).read, vehicles)),
        pads=[PadPlace(id=pad.id, at=pad.at, big=pad.big) for pad in pads],
        look=_look(world, slots),
        sites=world.service(Sites).sites() if world.has_service(Sites) else [],
        landscape=read_landscape(world),
        space=_is_space(world),
    )


def _solid(world: World, entity: str) -> Solid:
    bodies = world.service(Bodies)
    body = bodies.table[entity]
    return Solid(
        id=entity,
        shape="ramp" if body.shape == Shape.RAMP else "box",
        fixed=body.fixed,
        at=vec(body.position) if body.fixed else (0.0, 0.0, 0.0),
        rotation=quat(body.rotation) if body.fixed else (0.0, 0.0, 0.0, 1.0),
        size=bodies.size(entity),
        material=bodies.material(body.material),
        archetype=world.service(Spawner).origin(entity)[0],
        tags=world.tags(entity),
        model=_model(world, entity) if _is_space(world) else None,
    )


def _is_space(world: World) -> bool:
    return "world.ground" in world.kits() and bool(world.settings("world.ground")["space"])


def _model(world: World, entity: str) -> str:
    if "behav_wreck" in world.tags(entity):
        return "hulk"
    asset = world.service(Spawner).origin(entity)[1]
    return asset if asset in (*BUILT_IN_MODELS, *world.about.get("models", ())) and asset else "asteroid"


def _look(world: World, slots: Slots) -> Look:
    look = Look(flipbooks=slots.flipbooks())
    if "vehicle.damage" in world.kits():
        damage = world.settings("vehicle.damage")
        look.deformation, look.effects = damage["deformation"], damage["effects"]
        look.max_dent = damage["maxDent"]
    return look
