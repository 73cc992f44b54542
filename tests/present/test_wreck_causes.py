"""A frame says why a vehicle is a wreck."""

from crumple import World
from crumple.present import Presenter


def cause(world, vehicle):
    with Presenter(world) as presenter:
        return next(one.cause for one in presenter.frame().conditions if one.id == vehicle)


def test_a_ship_that_overheats_with_a_whole_hull_says_so_even_after_a_save(tmp_path):
    world = World({"vehicle.spaceship": {"hulkSeconds": None}, "ship.internals": {}}, hz=30)
    ship, internals = world.spawn("spaceship", at=(0, 50, 0)), world.service("ship.internals")
    *others, last = [node for node in map(internals.node, internals.nodes(ship)) if node.system]
    for node in others:
        internals.damage_node(node.id)
    assert world.var("ship.systemsLeft", ship) == 1
    assert cause(world, ship) is None
    internals.set_heat(ship, last.system, 1)
    world.step(2)
    world.save(tmp_path / "lost.save")
    assert cause(World.load(tmp_path / "lost.save"), ship) == "Exploded when its last system overheated"


def test_a_repair_clears_the_cause():
    world = World(["vehicle.driveable", "vehicle.damage"])
    car = world.spawn("car")
    world.emit("vehicle.collided", entity=car, speed=300)
    assert cause(world, car) == "Destroyed in a crash"
    world.service("vehicle.damage").repair(car)
    assert cause(world, car) is None
