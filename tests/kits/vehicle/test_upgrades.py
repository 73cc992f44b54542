import math

import pytest
from scenes import heard, run, speed

import crumple


def scrap(count):
    return [{"item": "scrap", "count": count}]


MODULES = [
    {"id": "v6", "slot": "engine", "stats": {"topSpeed": 1.2}, "cost": scrap(4)},
    {"id": "v8", "slot": "engine", "stats": {"topSpeed": 1.5}, "cost": scrap(4), "requires": "v6"},
    {"id": "pedals", "slot": "engine"},
    {"id": "turbo", "slot": "booster", "stats": {"topSpeed": 2}, "requires": ["v6"]},
    {"id": "rocket", "slot": "booster", "unlocked": False, "unlockedBy": "plans"},
    {"id": "gold", "slot": "paint", "cost": [*scrap(1), "gold"]},
    {"id": "cage", "slot": "body", "cost": scrap(1), "needs": "torch"},
    {"id": "keel", "slot": "hull", "types": ["boat"]},
    {"id": "rack", "slot": "storage", "storage": 2},
]


class Shop:
    def __init__(self, *kits, modules=MODULES, **settings):
        all_kits = {
            "vehicle.driveable": {},
            "inventory.core": {"start": scrap(10)},
            "vehicle.upgrades": settings,
        }
        self.world = world = crumple.World(
            all_kits | {kit: {} for kit in kits}, collections={"vehicle_modules": modules}
        )
        self.upgrades, self.garage = world.service("vehicle.upgrades"), world.service("vehicle.garage")
        self.bags, self.drive = world.service("inventory.core"), world.service("vehicle.drive")
        self.car, self.player = world.spawn("car"), world.spawn("player", at=(5, 0))
        self.station = world.spawn("station", at=(6, 0), components={"craft_station": {"station": "garage"}})
        self.drive.set_driver(self.car, self.player)

    def fit(self, module):
        return self.upgrades.fit(self.car, module)


def test_a_fit_is_paid_for_and_stats_multiply():
    shop = Shop()
    fitted = heard(shop.world, "vehicle.module_fitted")
    assert shop.fit("v6")["ok"]
    assert shop.fit("turbo")
    assert (fitted[0].cost, shop.bags.count("scrap")) == ({"scrap": 4}, 6)
    assert shop.world.clone().service("vehicle.drive").state(shop.car).modifiers["topSpeed"] == 2.4
    shop.world.remove("vehicle.upgrades")
    assert shop.drive.state(shop.car).modifiers["topSpeed"] == 1


def test_each_refusal_has_its_reason_and_changes_nothing():
    shop = Shop()
    far, refused = shop.world.spawn("car", at=(0, 30)), heard(shop.world, "vehicle.module_refused")
    shop.fit("rack")
    cases = [
        (shop.car, "warp", "unknown"),
        (shop.station, "v6", "vehicle"),
        ("e999", "v6", "vehicle"),
        (shop.car, "keel", "vehicle"),
        (shop.car, "rocket", "locked"),
        (shop.car, "turbo", "requires"),
        (far, "v6", "station"),
        (shop.car, "gold", "cost"),
        (shop.car, "cage", "cost"),
        (shop.car, "rack", "fitted"),
    ]
    digest = shop.world.digest()
    for vehicle, module, reason in cases:
        answer = shop.upgrades.fit(vehicle, module)
        assert (answer.ok, answer.reason, refused[-1].reason) == (False, reason, reason)
        assert shop.upgrades.check(vehicle, module) == answer
    assert shop.world.digest() == digest


@pytest.mark.parametrize(
    ("settings", "ok"),
    [({"reach": 4}, False), ({"stations": ["dock"]}, False), ({"stations": [], "reach": 1}, True)],
)
def test_settings_say_where_work_is_done(settings, ok):
    assert Shop(**settings).fit("v6").ok == ok


def test_a_slot_holds_one_module_and_a_later_stage_stands_for_an_earlier():
    shop = Shop()
    assert all(shop.fit(module) for module in ("v6", "turbo", "v8"))
    assert shop.upgrades.fitted(shop.car) == {"booster": "turbo", "engine": "v8"}
    assert shop.fit("pedals").reason == shop.upgrades.unfit(shop.car, "v8").reason == "requires"
    assert shop.upgrades.unfit(shop.car, "turbo")
    assert shop.upgrades.unfit(shop.car, "engine")
    assert shop.upgrades.unfit(shop.car, "v8").reason == "fitted"
    assert (shop.bags.count("scrap"), shop.drive.state(shop.car).modifiers["topSpeed"]) == (2, 1)


def test_a_tool_is_needed_but_kept():
    shop = Shop()
    shop.bags.give("torch")
    assert shop.fit("cage")
    assert shop.bags.items() == {"scrap": 9, "torch": 1}


def test_a_verb_or_an_item_unlocks_unless_the_hook_objects():
    shop = Shop()
    unlocked = heard(shop.world, "vehicle.module_unlocked")
    untap = shop.world.tap({"id": "no", "hook": "vehicle.unlock_module", "cancel": True})
    assert not shop.world.do("unlock_vehicle_module", module="rocket")
    untap()
    assert shop.world.clone().do("unlock_vehicle_module", module="rocket")
    shop.bags.give("plans")
    assert (shop.fit("rocket").ok, len(unlocked)) == (True, 1)


def test_removing_storage_keeps_the_cargo():
    shop = Shop()
    assert shop.bags.give("ore", 5, shop.car) == 0
    shop.fit("rack")
    assert shop.bags.give("ore", 500, shop.car) == 198
    shop.upgrades.unfit(shop.car, "rack")
    assert (shop.bags.slots(shop.car), shop.bags.move("ore", shop.car, shop.player)) == (0, 198)


@pytest.mark.parametrize(
    ("hook", "scale", "left"), [("vehicle.fit", 0, 10), ("vehicle.fit", 0.3, 8), ("garage.open", 2, 2)]
)
def test_hooks_scale_the_cost(hook, scale, left):
    shop = Shop()
    shop.world.hook(hook, lambda asked: setattr(asked, "cost_scale", scale))
    assert shop.garage.open()
    assert shop.fit("v6")
    assert shop.bags.count("scrap") == left


@pytest.mark.parametrize("hook", ["vehicle.fit", "vehicle.unfit"])
def test_a_cancelled_swap_keeps_the_old_module_and_the_bag(hook):
    shop = Shop(costScale=0.5)
    shop.fit("v6")
    shop.world.tap({"id": "no", "hook": hook, "cancel": True, "reason": "strike"})
    assert shop.fit("v8").reason == "strike"
    assert (shop.upgrades.fitted(shop.car), shop.bags.count("scrap")) == ({"engine": "v6"}, 8)


@pytest.mark.parametrize(
    ("requires", "message"), [("v7", "unknown required module 'v7'"), ("v8", "in a circle")]
)
def test_a_module_that_could_never_be_fitted_is_reported_at_once(requires, message):
    with pytest.raises(crumple.CrumpleError, match=message):
        Shop(modules=[MODULES[0] | {"requires": requires}, MODULES[1]])


def test_a_visit_ends_on_leaving_and_can_be_refused():
    shop = Shop()
    closed = heard(shop.world, "garage.closed")
    assert shop.garage.open()
    assert shop.world.clone().service("vehicle.garage").visit(shop.player).vehicle == shop.car
    shop.drive.teleport(shop.car, (0, 30))
    shop.world.step()
    assert (len(closed), shop.garage.open().reason) == (1, "station")
    shop.drive.teleport(shop.car, (0, 0), velocity=(0, 0, 9))
    assert shop.garage.open().reason == "moving"
    shop.drive.teleport(shop.car, (0, 0))
    shop.world.tap({"id": "no", "hook": "garage.open", "cancel": True, "reason": "closed"})
    assert (shop.garage.open().reason, shop.garage.visit(shop.player)) == ("closed", None)


def test_one_key_opens_the_garage_then_gets_out_then_opens_it_on_foot():
    shop = Shop("vehicle.enter_exit")
    use = shop.world.service("interaction.use").use
    assert use()
    assert shop.garage.visit(shop.player)
    shop.garage.close()
    assert use()
    run(shop.world, 2)
    assert shop.drive.vehicle_of(shop.player) is None
    shop.world.service("character.control").place(shop.player, (5, 0))
    assert use()
    assert shop.garage.visit(shop.player).vehicle == shop.car


def test_repairs_are_paid_for_by_the_part_or_as_a_whole():
    shop = Shop("vehicle.damage", "vehicle.components", repairCost=scrap(4), partCost=scrap(2))
    parts, health = shop.world.service("vehicle.components"), shop.world.service("vehicle.damage")
    assert shop.garage.repair(shop.car).reason == "sound"
    parts.burst(shop.car, 0)
    parts.burst(shop.car, 1)
    assert shop.garage.repair(shop.car, "wheel_fl")
    assert (parts.faults(shop.car), shop.bags.count("scrap")) == ({"wheel_fr": "flat"}, 8)
    untap = shop.world.tap({"id": "no", "hook": "vehicle.repair", "cancel": True})
    assert (shop.garage.repair(shop.car).reason, shop.bags.count("scrap")) == ("cancelled", 8)
    untap()
    assert shop.garage.repair(shop.car)
    assert (parts.faults(shop.car), shop.bags.count("scrap")) == ({}, 6)
    health.wreck(shop.car)
    shop.bags.take("scrap", 6)
    assert (shop.garage.repair(shop.car).reason, shop.fit("rack").reason) == ("cost", "vehicle")
    shop.bags.give("scrap", 99)
    price = shop.garage.repair_cost(shop.car)["scrap"]
    assert shop.garage.repair(shop.car)
    assert (health.health(shop.car), shop.bags.count("scrap")) == (100, 99 - price)


def test_a_part_costs_the_share_of_it_that_is_lost():
    shop = Shop("vehicle.components", partCost=scrap(20))
    parts = shop.world.service("vehicle.components")
    parts.damage_part(shop.car, "engine", 0.25)
    parts.damage_part(shop.car, "bonnet", 0.05)
    prices = [shop.garage.repair_cost(shop.car, part) for part in ("engine", "bonnet", None)]
    assert prices == [{"scrap": 5}, {"scrap": 1}, {"scrap": 6}]


@pytest.mark.parametrize(
    ("lost", "held", "paid", "health_after", "bill"),
    [
        (0, 10, 0, 100, None),
        (40, 10, 8, 100, "Repaired for 8 scrap"),
        (40, 4, 4, 80, "Patched up for 4 scrap. The rest needs 4 scrap"),
        (40, 0, 0, 60, "Not repaired: it needs 8 scrap"),
        (100, 0, 0, 40, "Patched up. The rest needs 12 scrap"),
    ],
)
def test_a_rescue_repairs_what_the_bag_pays_for_at_the_garages_price(lost, held, paid, health_after, bill):
    shop = Shop("vehicle.damage", repairCost=scrap(20))
    health = shop.world.service("vehicle.damage")
    shop.drive.teleport(shop.car, (300, 0, 0), 0)
    shop.bags.take("scrap", 10 - held)
    health.damage(shop.car, lost)
    assert shop.garage.rescue(shop.car, shop.player).get("scrap", 0) == paid
    assert shop.bags.count("scrap") == held - paid
    assert (health.health(shop.car), shop.world.var("garage.bill")) == (pytest.approx(health_after), bill)
    run(shop.world, 7)
    assert shop.world.var("garage.bill") is None


@pytest.mark.parametrize("vetoed", [False, True])
@pytest.mark.parametrize(("part", "state"), [("engine", "dead"), ("fuel", "empty"), ("fuel", "burning")])
def test_a_rescue_gets_a_penniless_player_moving(part, state, vetoed):
    shop = Shop("vehicle.damage", "vehicle.components", repairCost=scrap(4), partCost=scrap(5))
    shop.bags.take("scrap", 10)
    shop.world.service("vehicle.components").inject(shop.car, part, state)
    if vetoed:
        shop.world.tap({"id": "no", "hook": "vehicle.part.repair", "cancel": True})
    shop.garage.rescue(shop.car)
    shop.drive.drive(shop.car, throttle=1, source="player")
    run(shop.world, 3)
    assert shop.drive.speed(shop.car) > 8
    assert shop.world.var("vehicle.hazards") == []
    assert vetoed or shop.garage.repair_cost(shop.car) == {"scrap": 2}


TRACK = {"id": "line", "points": [[0, -100], [0, 9000]], "buffers": True}
TYPES = {
    "car": ({"vehicle.driveable": {}}, {}),
    "boat": ({"vehicle.boat": {}, "world.water": {"level": 10}}, {"at": (0, 10, 0)}),
    "train": ({"vehicle.rail": {}}, {"maxSpeed": 8}),
    "plane": ({"vehicle.aircraft": {}}, {"at": (0, 200, 0), "velocity": (0, 0, 45)}),
    "helicopter": ({"vehicle.aircraft": {}}, {"at": (0, 200, 0)}),
    "airship": ({"vehicle.aircraft": {}}, {"at": (0, 200, 0)}),
}


def gain(kind, stats, seconds, measure=speed, *, start=None, **command):
    """How a measure with a module compares with the same without."""
    results, (kits, options) = [], TYPES[kind]
    for fitted in (True, False):
        collections = {"vehicle_modules": [{"id": "it", "slot": "any", "stats": stats}]}
        collections |= {"tracks": [TRACK]} if kind == "train" else {}
        world = crumple.World(kits | {"vehicle.upgrades": {"stations": []}}, collections=collections)
        vehicle = world.spawn(kind, **options | ({"velocity": (0, 0, start)} if start else {}))
        assert not fitted or world.service("vehicle.upgrades").fit(vehicle, "it")
        world.service("vehicle.drive").drive(vehicle, **command)
        run(world, seconds)
        results.append(measure(world, vehicle))
    return results[0] / results[1]


@pytest.mark.parametrize("kind", TYPES)
def test_top_speed_rises_for_every_type(kind):
    assert gain(kind, {"topSpeed": 1.3}, 45, throttle=1) == pytest.approx(1.3, abs=0.13)


@pytest.mark.parametrize("kind", ["car", "boat", "airship"])
def test_acceleration_rises(kind):
    assert gain(kind, {"acceleration": 1.4}, 1.5, throttle=1) > 1.15


def test_grip_tightens_a_fast_corner():
    def turned(world, car):
        x, _, z = world.motion(car).velocity
        return abs(math.atan2(x, z))

    assert gain("car", {"grip": 1.4}, 1.5, turned, start=30, steer=1, throttle=0.5) > 1.15


def test_brakes_shorten_a_stop():
    assert (
        gain("car", {"brake": 1.5}, 5, lambda world, car: world.motion(car).position[2], start=30, brake=1)
        < 0.9
    )
