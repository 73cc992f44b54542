from layouts import hangar
from serving import serving


def ask(client, command, target=None, value=None):
    client.send("panel", panel="engineering", command=command, target=target, value=value)


def refusal(client, *order):
    ask(client, *order)
    return client.next("error")["message"]


def view(client, condition=lambda view: True):
    return client.next("panel", lambda message: condition(message["view"]))["view"]


def order_on(view, node):
    return next(one for one in view["nodes"] if one["id"] == node).get("order")


def test_a_guest_runs_their_own_ship_and_no_other(tmp_path):
    with serving(hangar(tmp_path)) as server:
        host, guest = server.join(), server.join(guest=True)
        hosts, own = host.status["vehicle"], guest.status["vehicle"]
        first, gun = view(guest), f"{own}:1,0"
        assert (first["ship"], len(first["coefficients"]), len(first["teams"])) == (own, 8, 3)

        ask(guest, "order", gun)
        view(guest, lambda view: order_on(view, gun) == {"kind": "maintain", "priority": 10})
        ask(guest, "order", gun, 100)
        view(guest, lambda view: order_on(view, gun)["priority"] == 100)
        for command in ("order", "cancel"):
            assert f"'{gun}' is not a node of your ship" in refusal(host, command, gun)
        ask(guest, "cancel", gun)
        view(guest, lambda view: order_on(view, gun) is None)

        ask(guest, "power", "weapon", 3)
        ask(guest, "coolant", "weapon", 8)
        view(guest, lambda view: (view["systems"][0]["power"], view["systems"][0]["coolant"]) == (3, 8))
        for bad in (
            ("power", "weapon", 4),
            ("power", "weapon"),
            ("power", "galley", 1),
            ("coolant", "engine", 3),
            ("order", gun, 1e30),
            ("order",),
            ("scuttle",),
        ):
            assert refusal(guest, *bad)
        assert server.call(lambda world: world.service("ship.internals").power(hosts)["weapon"]) == 1
        assert server.call(lambda world: world.service("vehicle.orders").work_order_list()) == []


def test_the_panel_shows_what_each_system_gives_at_its_power(tmp_path):
    with serving(hangar(tmp_path)) as server:
        host = server.join()
        ask(host, "power", "engine", 0)
        shown = view(host, lambda view: view["coefficients"]["impulse"] < 1)["coefficients"]
        assert (shown["impulse"], shown["beam"]) == (0, 1)


def test_a_car_has_no_engineering():
    with serving("sumo") as server:
        host = server.join()
        assert "not flying a ship" in refusal(host, "power", "weapon", 2)
        assert "panel" not in host.latest
