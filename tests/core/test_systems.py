"""A kit's kernels as systems, listeners and askers of hooks, beside plain Python."""

from typing import Annotated

import pytest
from pydantic import Field
from scenes import heard

import crumple
from crumple import Phase, is_cancelled, post, symbol
from crumple.core import lists

RAIN = symbol("rain")


class Drip(crumple.Event):
    topic = "roof.drip"
    entity: crumple.Entity
    litres: float
    kind: str = "rain"
    point: tuple[float, float, float] | None = None


class DripHook(crumple.Hook):
    topic = "roof.drip"
    entity: crumple.Entity
    litres: Annotated[float, Field(ge=0, le=10), crumple.Mutable]
    kind: str


class RoofSettings(crumple.Settings):
    litres: float = 1.0
    drips: int = 1


class Stain(lists.Node):
    litres: float


class Bucket(crumple.Row):
    litres: float
    stains: lists.List


class Tally(crumple.Group):
    drips: int


@crumple.kernel
def leak(buckets, settings, question, drips):
    if settings.litres == 13.0:
        raise ValueError("unlucky")
    for row in range(len(buckets)):
        for _ in range(settings.drips if buckets[row].id else 0):
            asked = question.row
            asked.entity, asked.litres, asked.kind = buckets[row].id, settings.litres, RAIN
            if not is_cancelled(question):
                buckets[row].litres += asked.litres
                drip = post(drips)
                drip.entity, drip.litres = buckets[row].id, asked.litres
    return len(buckets) > 0 and buckets[0].litres >= 3.0


@crumple.kernel
def count(drip, tally, buckets, stains):
    tally.drips += 1
    lists.append(stains, buckets[0].stains).litres = drip.litres
    total = 0.0
    for stain in stains.linked_from(buckets[0].stains.first):
        total += stain.litres
    if total > 1e6:
        lists.clear(stains, buckets[0].stains)


class Roof(crumple.Kit):
    id = "mygame.roof"
    events, hooks = (Drip,), (DripHook,)
    settings: RoofSettings

    def wire(self):
        ctx = self.ctx
        self.buckets, tally, self.full = ctx.table("bucket", Bucket), ctx.row("tally", Tally), []
        stains = ctx.lists("stain", Stain, self.buckets, "stains")
        tables = self.buckets, ctx.settings_row(RoofSettings), ctx.question(DripHook), ctx.buffer(Drip)
        ctx.each_tick(Phase.RULES, leak, *tables, then=lambda: self.full.append(ctx.tick))
        ctx.on(Drip, count, tally, self.buckets, stains)
        ctx.variable("roof.drips", lambda _: tally.drips, "So far")
        ctx.variable("roof.litres", lambda _: self.buckets["e1"].litres, "In the first bucket")
        ctx.variable("roof.stains", lambda _: len(stains), "Nodes")
        ctx.variable("roof.full", lambda _: self.full, "Ticks")

    def populate(self):
        self.buckets.add(self.ctx.entities.create("bucket", ["tin"]))


def roof(**settings):
    return crumple.World({Roof: settings})


def test_a_kernel_runs_each_tick_and_python_follows_when_it_asks():
    world = roof()
    world.step(4)
    assert (world.var("roof.litres"), world.var("roof.drips"), world.var("roof.full")) == (4, 4, [3, 4])
    world.configure(Roof, {"litres": 2.5})
    world.step()
    assert world.var("roof.litres") == 6.5
    assert "rules: mygame.roof leak" in world.schedule()


def test_events_from_kernels_and_python_reach_both_sorts_of_listener_in_order():
    world = roof(drips=2)
    drips = heard(world, Drip)
    stop = world.on(Drip, lambda drip: (stop(), world.emit(Drip, entity="e1", litres=9, point=(1, 2, 3))))
    world.step()
    assert [dict(drip) for drip in drips] == [
        *[{"entity": "e1", "litres": 1, "kind": "rain", "point": None}] * 2,
        {"entity": "e1", "litres": 9, "kind": "rain", "point": (1, 2, 3)},
    ]
    assert world.var("roof.drips") == 3


def test_a_buffer_grows_and_drops_nothing():
    world = roof(drips=5000)
    drips = heard(world, Drip)
    world.step()
    assert len(drips) == world.var("roof.drips") == 5000


@pytest.mark.parametrize(
    ("tap", "litres"),
    [
        ({"mul": {"litres": 2}, "max": {"litres": 1.5}}, 1.5),
        ({"match": {"kind": "snow"}, "cancel": True}, 1),
        ({"if": {"hasTag": "tin"}, "cancel": True}, 0),
        ({"if": {"var": "roof.drips", "op": "<", "value": 1}, "set": {"litres": 4}}, 4),
        ({"add": {"litres": 50}}, 1),
    ],
)
def test_a_kernel_applies_taps(tap, litres):
    world = roof()
    refused = heard(world, "engine.hook.refused")
    world.tap({"hook": "roof.drip", **tap})
    world.step()
    assert (world.var("roof.litres"), len(refused)) == (litres, "add" in tap)


def test_a_python_hook_pauses_the_kernel_and_sees_the_world_as_it_is():
    world, seen = roof(drips=3), []

    def double(drip):
        seen.append(world.var("roof.litres"))
        drip.litres *= 2

    world.hook(DripHook, double)
    world.step()
    assert (seen, world.var("roof.litres")) == ([0, 2, 4], 6)


def test_listeners_and_hooks_that_change_nothing_leave_the_digest():
    plain, watched = roof(), roof()
    watched.on("*", lambda event: None)
    watched.hook(DripHook, lambda drip: None)
    for world in (plain, watched):
        world.step(10)
    assert plain.digest() == watched.digest()


def test_a_listener_that_raises_ends_the_call_with_its_tick():
    world = roof()
    world.on(Drip, lambda drip: 1 / (world.tick - 3))
    with pytest.raises(ZeroDivisionError):
        world.step(10)
    assert (world.tick, world.var("roof.drips")) == (3, 3)


def test_exceptions_pass_through_kernels():
    with pytest.raises(ValueError, match="unlucky"):
        roof(litres=13).step()

    def interrupt(drip):
        raise KeyboardInterrupt

    world = roof()
    stop = world.hook(DripHook, interrupt)
    with pytest.raises(KeyboardInterrupt):
        world.step()
    stop()
    world.step()
    assert world.var("roof.litres") == 1


def test_rows_and_lists_are_saved_and_a_list_goes_with_its_entity(tmp_path):
    world = roof()
    world.step(20)
    world.save(tmp_path / "roof.crumple")
    loaded = crumple.World.load(tmp_path / "roof.crumple", kits=[Roof])
    for one in (world, loaded):
        one.step(5)
    assert (loaded.digest(), loaded.var("roof.drips")) == (world.digest(), 25)
    world.despawn("e1")
    world.save(tmp_path / "roof.crumple")
    assert crumple.World.load(tmp_path / "roof.crumple", kits=[Roof]).digest() == world.digest()


@crumple.kernel
def draw(stream, stain):
    stain.litres += crumple.uniform(stream)


def test_a_kernel_draws_what_python_would_and_the_stream_rewinds():
    class Compiled(crumple.Kit):
        id = "mygame.lottery"

        def wire(self):
            self.stream, self.stain = self.ctx.random(), self.ctx.row("stain", Stain)
            self.ctx.variable("lottery.sum", lambda _: self.stain.litres, "Of the draws")
            self.add_system()

        def add_system(self):
            self.ctx.each_tick(Phase.RULES, draw, self.stream, self.stain)

    class Plain(Compiled):
        id = "mygame.lottery"

        def add_system(self):
            self.ctx.each_tick(Phase.RULES, lambda: draw.py_func(self.stream, self.stain))

    compiled, plain = crumple.World([Compiled], seed=3), crumple.World([Plain], seed=3)
    mark = compiled.snapshot()
    compiled.step(7)
    compiled.restore(mark)
    for world in (compiled, plain):
        world.step(50)
    assert compiled.var("lottery.sum") == plain.var("lottery.sum") == pytest.approx(25, abs=7)


def test_a_setting_may_have_any_name():
    class Named(crumple.Settings):
        layout: int = 3
        dtype: float = 0.5

    class Reader(crumple.Kit):
        id = "mygame.reader"
        settings: Named

        def wire(self):
            row = self.ctx.settings_row(Named)
            self.ctx.variable("reader.values", lambda _: (row.layout, row.dtype), "As kernels see them")

    assert crumple.World({Reader: {"layout": 7}}).var("reader.values") == (7, 0.5)


@pytest.mark.parametrize(
    ("wire", "message"),
    [
        (lambda ctx: ctx.each_tick(Phase.RULES, leak, 1), "takes buckets, settings, question, drips"),
        (lambda ctx: ctx.each_tick(Phase.RULES, print, 1), "must be a kernel"),
        (lambda ctx: ctx.each_tick(Phase.RULES, leak, 1, 2, 3, "text"), "cannot be given 'text'"),
    ],
)
def test_a_wrong_binding_is_explained(wire, message):
    class Wrong(crumple.Kit):
        id = "mygame.wrong"

    Wrong.wire = lambda self: wire(self.ctx)
    with pytest.raises(crumple.CrumpleError, match=message):
        crumple.World([Wrong])
