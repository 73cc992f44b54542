import numpy as np
import pytest
from scenes import car_world, run

import crumple


def until_contact(world, entity):
    contacts = world.service(crumple.Contacts)
    while not contacts.of(entity):
        assert world.time < 3
        world.step()
    return contacts


def test_a_contact_records_who_how_hard_where_and_on_what():
    world = car_world()
    car = world.spawn("car", velocity=(0, 0, 10))
    wall = world.spawn("wall", at=(0, 0, 5), size=(10, 3, 1), material="wood")
    contacts, momentum = until_contact(world, car), 0.0
    (first,) = contacts.of(car)
    assert (first.other, first.material, first.new, first.consumed) == (wall, "wood", True, True)
    assert first.normal == pytest.approx((0, 0, -1), abs=1e-3)
    assert first.closing_speed == pytest.approx(10, rel=0.01)
    assert (first.point[2], first.other_point[2]) == pytest.approx((4.5, 4.5), abs=0.03)
    (mirrored,) = contacts.of(wall)
    assert (mirrored.other, mirrored.impulse, mirrored.material) == (car, first.impulse, "metal")
    assert mirrored.normal == pytest.approx((0, 0, 1), abs=1e-3)
    while contacts.of(car):
        momentum += contacts.dominant(car).impulse
        world.step()
    assert momentum == pytest.approx(1200 * 10, rel=0.03)


def test_a_resting_contact_is_not_new_and_carries_the_weight():
    world = crumple.World()
    crate = world.spawn("prop", mass=50)
    contacts = world.service(crumple.Contacts)
    run(world, 0.3)
    (contact,) = contacts.of(crate)
    assert (contact.other, contact.material, contact.new, contact.consumed) == (None, "asphalt", False, False)
    assert contact.impulse == pytest.approx(50 * 9.81 / 60, rel=0.05)
    assert contacts.impacts() == []


def test_a_gentle_touch_is_new_once():
    world = car_world()
    car = world.spawn("car", velocity=(0, 0, 0.5))
    world.spawn("wall", at=(0, 0, 2.4), size=(10, 3, 0.5))
    contacts = until_contact(world, car)
    world.service("vehicle.drive").drive(car, throttle=0.2)
    news = []
    for _ in range(60):
        news += [contact.new for contact in contacts.of(car)]
        world.step()
    assert news[0]
    assert len(news) > 50
    assert sum(news) == 1


def test_the_dominant_impact_is_the_hardest_and_consuming_it_shows_the_next():
    world = crumple.World({"world.ground": {"gravity": 0}})
    target = world.spawn("prop", at=(0, 5, 0), mass=100)
    light = world.spawn("prop", at=(-1.01, 5, 0), mass=2, velocity=(10, 0, 0))
    heavy = world.spawn("prop", at=(0, 5, -1.01), mass=900, velocity=(0, 0, 10))
    world.step()
    contacts = world.service(crumple.Contacts)
    assert contacts.dominant(target).other == heavy
    contacts.consume(target, heavy)
    assert contacts.dominant(target, unconsumed=True).other == light
    assert contacts.dominant(target).consumed
    assert not contacts.dominant(heavy).consumed
    run(world, 0.5)
    assert contacts.dominant(target) is None


def test_asking_about_contacts_does_not_change_the_world():
    digests = []
    for curious in (False, True):
        world = car_world()
        cars = [world.spawn("car", at=(0.5 * i, 0, 5 * i), velocity=(0, 0, 9 - 9 * i)) for i in range(3)]
        for _ in range(90):
            world.step()
            if curious:
                world.explain(cars[1])
                world.raycast((0, 1, -9), (0, 0, 1), 40)
        digests.append(world.digest())
    assert digests[0] == digests[1]


def test_a_despawned_body_leaves_no_contact_behind():
    world = car_world()
    car = world.spawn("car", velocity=(0, 0, 10))
    other = world.spawn("car", at=(0, 0, 5))
    contacts = until_contact(world, car)
    world.despawn(other)
    newcomer = world.spawn("prop", at=(30, 0, 0))
    assert contacts.of(car) == contacts.of(newcomer) == []
    run(world, 0.5)
    assert world.motion(newcomer).position == pytest.approx([30, 0, 0], abs=0.01)


def test_a_stack_sleeps_and_is_woken_by_a_car():
    world = car_world()
    stack = [world.spawn("prop", at=(0, level, 30)) for level in range(3)]
    run(world, 3)
    assert [world.explain(crate)["physics"]["state"] for crate in stack] == ["asleep"] * 3
    assert world.motions(stack).position[:, 1] == pytest.approx([0, 1, 2], abs=0.03)
    world.spawn("car", at=(0, 0, 20), velocity=(0, 0, 15))
    run(world, 5)
    assert world.motions(stack).position[:, 1].max() < 1.5


def test_a_sleeping_crate_falls_when_its_shelf_goes():
    world = crumple.World()
    shelf, crate = world.spawn("wall", size=(4, 2, 4)), world.spawn("prop", at=(0, 2, 0))
    run(world, 2)
    world.despawn(shelf)
    run(world, 2)
    assert world.motion(crate).position[1] == pytest.approx(0, abs=0.02)


def test_a_dense_heap_has_room_for_all_its_pairs():
    world = crumple.World()
    spots = [(x, y, z) for x in range(5) for y in range(3) for z in range(5)]
    crates = [world.spawn("prop", at=np.multiply(spot, (1.02, 1, 1.02))) for spot in spots]
    run(world, 1)
    assert world.motions(crates).position[:, 1] == pytest.approx([y for _, y, _ in spots], abs=0.05)


def test_a_slab_wider_than_a_town_rests_on_its_pillars():
    world = crumple.World(["vehicle.driveable"])
    for x, z in ((-250, -250), (-250, 250), (250, -250), (250, 250)):
        world.spawn("wall", at=(x, 0, z), size=(10, 5, 10))
    slab = world.spawn("prop", at=(0, 5.2, 0), size=(600, 2, 600), mass=1e5)
    world.step(120)
    assert world.motion(slab).position[1] == pytest.approx(5, abs=0.1)
