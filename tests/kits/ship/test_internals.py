"""Nodes, hits, heat, teams and docks, on a hull that stands still."""

import pytest

import crumple
from crumple.kits.ship.internals import COEFFICIENTS, SYSTEMS, Foreman, Internals, TeamJob

LEGEND = {
    "B": {"name": "beam", "roles": "system,WEAPON,Beam"},
    "I": {"name": "impulse", "roles": "system,ENGINE,impulse"},
    "S": {"name": "sensors", "roles": ["Sensor"]},
    "F": {"name": "shield", "roles": "shield,fwd"},
    "h": {"name": "sickbay", "roles": "room,sickbay"},
    "q": {"name": "quarters", "roles": "room"},
}
SLOOP = {"id": "sloop", "legend": LEGEND, "map": ["BSB", "F.q", ".+.", "h..", "I.I"]}
NO_CREW, ONE_TEAM = {"count": 0}, {"count": 1}


def sloop(*kits, hz=60, authority=True, **settings):
    world = crumple.World(
        {"ship.internals": {"layout": "sloop", **settings}, **{kit: {} for kit in kits}},
        collections={"ship_layouts": [SLOOP]},
        hz=hz,
        authority=authority,
    )
    parts = {"interior": {}, "combatant": {"health": 1000}}
    return world, world.service(Internals), world.spawn("wall", size=(6, 2, 10), components=parts)


def heard(world, topic):
    times = []
    world.on(topic, lambda event: times.append(world.time))
    return times


def wait(world, seconds):
    world.step(round(seconds * world.hz))


def test_every_cell_of_a_room_is_a_node_with_roles_in_any_case():
    _, inside, ship = sloop()
    assert len(inside.nodes(ship)) == 8
    assert inside.system_nodes(ship) == {"weapon": 2, "engine": 2, "sensor": 1, "shield": 1}
    assert inside.role("Weapon, BEAM") == inside.role("weapon", ship) == ["e1:0,0", "e1:2,0"]


def test_a_node_is_either_damaged_or_undamaged():
    _, inside, ship = sloop()
    assert inside.damage_node("e1:0,0")
    assert not inside.damage_node("e1:0,0")
    assert inside.role("__damaged__") == ["e1:0,0"]
    assert inside.role("weapon,__undamaged__") == ["e1:2,0"]
    assert inside.system_damage(ship) == {"weapon": 1, "engine": 0, "sensor": 0, "shield": 0}
    assert inside.repair_node("e1:0,0")
    assert inside.role("__undamaged__") == inside.nodes(ship)


def test_a_coefficient_is_the_mean_of_its_nodes_and_one_with_none():
    _, inside, ship = sloop()
    inside.damage_node("e1:0,0")
    inside.damage_node("e1:0,1")
    assert len(COEFFICIENTS) == 8
    assert inside.coefficients(ship) == dict.fromkeys(COEFFICIENTS, 1.0) | {"beam": 0.5, "forward_shield": 0}


def test_a_hit_breaks_its_node_and_then_the_nearest_intact_one():
    _, inside, ship = sloop(teams=NO_CREW)
    assert [inside.hit(ship, (0, 4)) for _ in range(3)] == ["e1:0,4", "e1:0,3", "e1:2,4"]


def test_a_hit_on_a_corridor_starts_a_fire_and_hurts_the_team_there():
    world, inside, ship = sloop(teams=ONE_TEAM)
    out = heard(world, "ship.fire.out")
    assert inside.hit(ship, (1, 2)) is None
    assert inside.fires(ship) == [(1, 2)]
    assert (inside.team("e1:dc1").hp, inside.team("e1:dc1").activity) == (5, "extinguishing")
    wait(world, 7)
    assert (out, inside.fires(ship)) == ([30 / 5], [])


@pytest.mark.parametrize(("seconds", "broken"), [(60, ["e1:2,4"]), (None, [])])
def test_a_fire_that_nobody_fights_breaks_a_node_beside_it(seconds, broken):
    world, inside, ship = sloop(hz=30, teams=NO_CREW, fireSeconds=seconds)
    inside.hit(ship, (2, 3))
    wait(world, 59)
    assert not inside.role("__damaged__")
    wait(world, 2)
    assert inside.role("__damaged__") == broken


@pytest.mark.parametrize(
    ("point", "node"), [((3, 1, 5), "0,0"), ((-3, 1, 5), "2,0"), ((3, 1, -5), "0,4"), ((0, 1, 5), "1,0")]
)
def test_a_hull_hit_lands_under_its_point_with_row_0_at_the_bow(point, node):
    world, inside, ship = sloop("damage.routes", penetration=0)
    internal = []
    world.on("//damage/internal", internal.append)
    gunner = world.spawn("npc", at=(50, 0))
    world.emit("combat.hit", target=ship, source=gunner, damage=5, point=point)
    assert inside.role("__damaged__") == [f"{ship}:{node}"]
    assert [(e.target, e.source, e.node, e.amount) for e in internal] == [(ship, gunner, f"{ship}:{node}", 5)]


def test_a_shield_keeps_hits_out():
    world, inside, _ = sloop()
    ship = world.spawn("wall", at=(40, 0), components={"interior": {}, "combatant": {"shield": 20}})
    world.emit("combat.hit", target=ship, damage=20)
    assert not inside.role("__damaged__")
    assert not inside.fires(ship)


def test_a_ship_explodes_once_when_no_system_node_is_intact_whatever_its_crew_rooms():
    world, inside, ship = sloop()
    blasts, deaths = heard(world, "ship.exploded"), heard(world, "combat.killed")
    *others, last = [node for system in SYSTEMS for node in inside.role(system)]
    for node in others:
        inside.damage_node(node)
    assert not blasts
    inside.damage_node(last)
    inside.hit(ship, (2, 1))
    wait(world, 20)
    assert (len(blasts), len(deaths), inside.exploded(ship)) == (1, 1, True)
    assert inside.role("__undamaged__") == inside.role("room")

    world.service("combat.core").revive(ship)
    assert not inside.exploded(ship)
    assert not inside.role("__damaged__")


@pytest.mark.parametrize("hz", [30, 60, 120])
def test_one_system_at_power_3_with_no_coolant_overheats_in_53_seconds(hz):
    world, inside, ship = sloop("damage.routes", hz=hz, teams=NO_CREW)
    events, breaks = heard(world, "//damage/heat"), heard(world, "ship.node.damaged")
    inside.set_power(ship, "Engine", 3)
    wait(world, 55.5)
    assert events == pytest.approx([53.2, 54.2, 55.2], abs=0.04)
    assert breaks == events[:2]
    assert inside.role("__damaged__") == inside.role("engine")


def test_coolant_is_the_only_thing_that_cools():
    world, inside, ship = sloop()
    for system in SYSTEMS:
        inside.set_heat(ship, system, 0.5)
    inside.set_power(ship, "weapon", 0)
    inside.set_power(ship, "engine", 2)
    inside.set_coolant(ship, "sensor", 4)
    inside.dock(ship)
    wait(world, 10)
    assert inside.heat(ship) == pytest.approx({"weapon": 0.5, "engine": 0.594, "sensor": 0.42, "shield": 0.5})


def test_a_ship_has_ten_units_of_coolant():
    world, inside, ship = sloop()
    inside.set_coolant(ship, "engine", 7)
    with pytest.raises(crumple.CrumpleError, match="3 units of coolant"):
        inside.set_coolant(ship, "weapon", 4)
    assert inside.free_coolant(ship) == 3
    world.configure("ship.internals", {"heat": {"coolant": 5}})
    assert inside.coolant(ship)["engine"] == pytest.approx(5)


def test_a_ship_has_three_teams_of_six_hp_and_one_goes_to_each_broken_node():
    _, inside, ship = sloop()
    inside.damage_node("e1:0,0")
    inside.damage_node("e1:2,4")
    assert [team.hp for team in inside.teams(ship)] == [6, 6, 6]
    assert [team.node for team in inside.teams(ship)] == ["e1:0,0", "e1:2,4", None]


@pytest.mark.parametrize("hp", [6, 3, 1])
def test_a_repair_takes_60_seconds_divided_by_hp(hp):
    world, inside, _ = sloop(hz=30, teams=ONE_TEAM)
    mended = heard(world, "ship.node.repaired")
    inside.hurt_team("e1:dc1", 6 - hp)
    inside.damage_node("e1:1,0")
    wait(world, 2 + 30 / hp)
    assert inside.team("e1:dc1").progress == pytest.approx(0.5)
    wait(world, 30 / hp)
    assert mended == [2 + 60 / hp]


def test_a_team_hurt_at_its_work_finishes_more_slowly():
    world, inside, _ = sloop(teams=ONE_TEAM)
    mended = heard(world, "ship.node.repaired")
    inside.damage_node("e1:1,0")
    wait(world, 2 + 5)
    inside.hurt_team("e1:dc1", 3)
    wait(world, 11)
    assert mended == [2 + 5 + 10]


class Bosun(crumple.Kit, Foreman):
    """Sends every team to the starboard beam while it is broken, and overrates every node."""

    id = "test.bosun"
    requires = ("ship.internals",)

    def wire(self):
        self.ctx.contribute(Foreman, self)

    def weight(self, node):
        return 2.0

    def next_job(self, team, current):
        return TeamJob("e1:2,0")


def test_a_team_prefers_its_order_then_the_nearest_broken_node_then_its_rally_point():
    world, inside, _ = sloop(Bosun, hz=30, teams=ONE_TEAM)
    mended = []
    world.on("ship.node.repaired", lambda event: mended.append(event.node))
    for node in ("e1:0,4", "e1:0,1", "e1:2,0"):
        inside.damage_node(node)
    inside.set_rally("e1:dc1", (2, 3))
    wait(world, 45)
    assert mended == ["e1:2,0", "e1:0,1", "e1:0,4"]
    assert (inside.team("e1:dc1").cell, inside.team("e1:dc1").activity) == ((2, 3), "idle")


def test_teams_on_one_order_share_the_work_and_no_coefficient_passes_1_10():
    world, inside, ship = sloop(Bosun, teams={"count": 2})
    mended = heard(world, "ship.node.repaired")
    inside.damage_node("e1:2,0")
    wait(world, 9)
    assert mended == [3 + 5]
    assert inside.coefficients(ship)["beam"] == 1.10


def test_sickbay_heals_one_hp_in_120_seconds_unless_it_is_broken():
    world, inside, _ = sloop(hz=30, teams={"count": 1, "autoRepair": False})
    healed = heard(world, "ship.team.healed")
    inside.hurt_team("e1:dc1", 2)
    wait(world, 123)
    assert (healed, inside.team("e1:dc1").hp, inside.team("e1:dc1").activity) == ([2 + 120], 5, "healing")
    inside.damage_node("e1:0,3")
    assert inside.team("e1:dc1").activity == "walking"


def test_a_dead_team_does_no_work_until_a_dock_replaces_it():
    world, inside, ship = sloop(teams=ONE_TEAM)
    deaths = heard(world, "ship.team.died")
    for _ in range(7):
        inside.hit(ship, (1, 2))
    wait(world, 35)
    assert (len(deaths), inside.team("e1:dc1").activity, inside.fires(ship)) == (1, "dead", [(1, 2)])
    inside.dock(ship)
    wait(world, 12)
    assert (inside.team("e1:dc1").hp, inside.fires(ship)) == (6, [])


def test_a_dock_repairs_two_nodes_every_two_seconds_and_systems_first():
    world, inside, ship = sloop("damage.routes", teams=NO_CREW)
    mended, docked = heard(world, "ship.node.repaired"), heard(world, "//dock")
    for node in ("e1:2,1", "e1:0,0", "e1:1,0", "e1:2,0", "e1:0,4"):
        inside.damage_node(node)
    inside.dock(ship)
    wait(world, 5)
    assert inside.undock(ship)
    wait(world, 5)
    assert (docked, mended, inside.role("__damaged__")) == ([0], [2, 2, 4, 4], ["e1:2,1"])


def test_a_ship_docks_with_a_friendly_station_in_range_and_stays_out_once_it_undocks():
    world, inside, ship = sloop()
    combat = world.service("combat.core")
    far, hostile, home = (world.spawn("wall", at=(x, 0), components={"dockyard": {}}) for x in (99, -20, 20))
    combat.set_team(ship, "blue")
    combat.set_team(hostile, "red")
    for station, why in ((far, "out of range"), (hostile, "different teams"), (ship, "not a station")):
        with pytest.raises(crumple.CrumpleError, match=why):
            inside.dock(ship, station)
    wait(world, 1)
    assert inside.station(ship) == home
    inside.undock(ship)
    wait(world, 1)
    assert not inside.docked(ship)
    inside.dock(ship, home)
    world.despawn(home)
    assert not inside.docked(ship)


def test_taps_move_hits_protect_nodes_and_limit_power():
    world, inside, ship = sloop()
    world.tap({"id": "aft", "hook": "ship.interior.hit", "set": {"y": 99}})
    world.tap({"id": "armour", "hook": "ship.node.damage", "match": {"system": "weapon"}, "cancel": True})
    world.tap({"id": "governor", "hook": "ship.power", "max": {"power": 1.5}})
    assert inside.hit(ship, (0, 0)) == "e1:0,4"
    assert not inside.damage_node("e1:0,0")
    assert inside.set_power(ship, "engine", 3) == 1.5


@pytest.mark.parametrize("hook", ["ship.explode", "combat.death"])
def test_a_hook_can_spare_a_ship_and_its_teams_then_mend_it(hook):
    world, inside, ship = sloop(hz=30)
    world.hook(hook, lambda question: question.cancel())
    for node in inside.nodes(ship):
        inside.damage_node(node)
    wait(world, 50)
    assert not inside.exploded(ship)
    assert not inside.role("__damaged__")


def test_a_world_without_authority_breaks_nothing():
    _, inside, ship = sloop(authority=False)
    assert inside.hit(ship, (0, 0)) is None
    assert not inside.damage_node("e1:0,0")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda inside: inside.set_power("e1", "engines", 1), "Did you mean 'engine'"),
        (lambda inside: inside.set_power("e1", "engine", 3.1), "from 0 to 3"),
        (lambda inside: inside.hit("e1", (9, 9)), r"\(9, 9\) is outside e1"),
        (lambda inside: inside.hit("e1", "bow"), "two whole numbers"),
        (lambda inside: inside.damage_node("e1:1,1"), "Unknown node 'e1:1,1'"),
        (lambda inside: inside.set_rally("e1:dc4", (0, 0)), "Unknown team 'e1:dc4'"),
        (lambda inside: inside.restore("e1", "slop"), "Did you mean 'sloop'"),
        (lambda inside: inside.hit("e9"), "Unknown entity"),
    ],
)
def test_a_bad_call_is_named_and_changes_nothing(call, message):
    world, inside, _ = sloop()
    before = world.digest()
    with pytest.raises(crumple.CrumpleError, match=message):
        call(inside)
    assert world.digest() == before


def test_a_busy_interior_is_exact_after_a_restore_a_clone_and_a_save(tmp_path):
    world, inside, ship = sloop()
    inside.set_power(ship, "weapon", 3)
    inside.set_heat(ship, "weapon", 0.9)
    for cell in ((1, 2), (0, 4), (2, 3)):
        inside.hit(ship, cell)
    world.step(257)
    mark, twin = world.snapshot(), world.clone()
    world.save(tmp_path / "ship.save")

    def future(one):
        one.service(Internals).hit(ship)
        wait(one, 15)
        return one.digest()

    expected = future(world)
    world.restore(mark)
    assert future(world) == future(twin) == future(crumple.World.load(tmp_path / "ship.save")) == expected
