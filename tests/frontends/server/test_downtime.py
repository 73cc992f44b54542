"""A server that stops reading for a while."""

import time
from contextlib import suppress

import pytest
from scenes import car_world
from serving import serving, serving_engines
from websockets.exceptions import ConnectionClosed

LIMITS = {"messages_per_s": 40, "bytes_per_s": 3000}
DOWN_S = 3.0


def send_while_down(server, client, count):
    """The server's thread is blocked meanwhile."""

    def block(_):
        for sequence in range(1, count + 1):
            client.send("input", actions={"vehicle.steer": sequence % 2}, sequence=sequence)
        time.sleep(DOWN_S)

    server.call(block)


@pytest.mark.parametrize("transport", ["connect", "dial"])
def test_what_piles_up_at_a_lawful_rate_is_no_flood(transport):
    with serving_engines(car_world(), lockstep=False, **LIMITS) as server:
        guest = getattr(server, transport)().hello(server.guest_token)
        send_while_down(server, guest, 115)
        assert guest.next("frame", lambda update: update.get("ack") == 115)


def test_a_flood_is_stopped_after_downtime_too():
    with serving(car_world(), messages_per_s=10) as server:
        guest = server.join(guest=True)
        with suppress(ConnectionClosed):
            send_while_down(server, guest, 1000)
        assert guest.next("error")["code"] == "flood"
