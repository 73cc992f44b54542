"""A kit may name services, events, hooks and phases by string, as a program does with `World`."""

import pytest
from scenes import heard

import crumple


def world_with(wire):
    class Mine(crumple.Kit):
        id = "mygame.mine"
        requires = ("vehicle.driveable", "vehicle.tasks")

    Mine.wire = lambda self: wire(self.ctx)
    return crumple.World([Mine])


def test_services_events_hooks_and_phases_by_name():
    found, amounts = {}, []

    def wire(ctx):
        found.update(tasks=ctx.service("vehicle.tasks"), zone=ctx.find("zone.shrink"), ctx=ctx)
        ctx.on("vehicle.damaged", lambda hit: amounts.append(hit.amount))
        ctx.hook("vehicle.damage", lambda hit: setattr(hit, "amount", hit.amount / 2))
        ctx.each_tick("rules", lambda: ctx.emit("combat.hit", target=car, damage=10))

    world = world_with(wire)
    car, hits = world.spawn("car"), heard(world, "combat.hit")
    world.step()
    assert (found["tasks"], found["zone"]) == (world.service("vehicle.tasks"), None)
    assert (len(hits), amounts) == (1, [5])
    assert found["ctx"].heard("vehicle.damaged")
    assert found["ctx"].tapped("vehicle.damage")


@pytest.mark.parametrize(
    ("wire", "message"),
    [
        (lambda ctx: ctx.service("vehicle.task"), "vehicle.tasks"),
        (lambda ctx: ctx.service(3), "by a string or by its class"),
        (lambda ctx: ctx.on("vehicle.damagd", print), "vehicle.damaged"),
        (lambda ctx: ctx.hook("vehicle.crsh", print), "vehicle.crash"),
        (lambda ctx: ctx.each_tick("rule", print), "rules"),
        (lambda ctx: ctx.ask("vehicle.crash"), "instance of a hook"),
    ],
)
def test_a_wrong_name_is_explained(wire, message):
    with pytest.raises(crumple.CrumpleError, match=message):
        world_with(wire)
