"""The server with 16 cars and 8 clients, beside the same world stepped with no server.

python benchmarks/server.py [SECONDS]

The clients run in another process, and each changes its input about ten times a second.
"""

import asyncio
import gc
import json
import multiprocessing
import random
import statistics
import sys
import time
from bisect import bisect
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

from websockets.asyncio.client import connect

CARS, CLIENTS = 16, 8
CONFIG = {"vehicle.rivals": {"cars": CARS}, "match.knockout": {"countdown": 0, "lives": 1000}}
INPUT_EVERY_S = (0.08, 0.12)


async def play(url: str, hello: dict, seconds: float, seed: int) -> dict:
    """One client's traffic, and for each input when it was sent and which frame first showed it."""
    dice, sent, shown, received, vehicle = random.Random(seed), {}, [], 0, None
    async with connect(url, proxy=None, max_size=None) as socket:
        await socket.send(json.dumps(hello))

        async def drive() -> None:
            while True:
                await asyncio.sleep(dice.uniform(*INPUT_EVERY_S))
                sequence = len(sent) + 1
                throttle = 1.0 if sequence % 2 else 0.8
                steer = dice.uniform(-1, 1)
                actions = {"vehicle.throttle": throttle, "vehicle.steer": steer}
                sent[sequence] = time.monotonic(), throttle, steer
                await socket.send(json.dumps({"type": "input", "actions": actions, "sequence": sequence}))

        driving, started, acknowledged = asyncio.create_task(drive()), time.monotonic(), 0
        while time.monotonic() < started + seconds:
            text = await socket.recv()
            received += len(text)
            message = json.loads(text)
            if message["type"] == "status":
                vehicle = message["vehicle"]
            elif message.get("ack", 0) > acknowledged:
                acknowledged, frame = message["ack"], message["frame"]
                sent_at, throttle, steer = sent[acknowledged]
                # A wreck obeys nobody, so only a frame that really shows the new throttle counts.
                if any(one["id"] == vehicle and one.get("gas") == throttle for one in frame["vehicles"]):
                    shown.append((sent_at, steer, frame["tick"], time.monotonic() - sent_at))
        driving.cancel()
    return {"kb_per_s": received / 1000 / seconds, "shown": shown, "inputs": len(sent)}


def crowd(url: str, hello: dict, seconds: float) -> list[dict]:
    async def together() -> list[dict]:
        return await asyncio.gather(*(play(url, hello, seconds, seed) for seed in range(CLIENTS)))

    return asyncio.run(together())


def main(seconds: float) -> None:
    # Imported here so that the clients' process does without them.
    from crumple import World
    from crumple.frontends.server.live import LiveGame
    from crumple.frontends.server.runner import GameServer, ListenSocket
    from crumple.frontends.server.warmup import warm_up
    from crumple.frontends.wire.messages import PROTOCOL

    world = World.from_project("derby", config=CONFIG)
    warm_up(world)
    gc.freeze()
    alone, started = world.clone(), time.process_time()
    alone.step(round(seconds * world.hz))
    alone_share = (time.process_time() - started) / seconds

    begun: list[float] = []
    cpu: list[float] = []

    acted: dict[float, int] = {}
    """The tick that each input acted on, by its steering, which no two share."""

    class TimedGame(LiveGame):
        def handle(self, viewer, message) -> None:
            super().handle(viewer, message)
            acted[message.actions["vehicle.steer"]] = world.tick + 1

        def step(self) -> None:
            begun.append(time.monotonic())
            cpu.append(time.process_time())
            super().step()

    async def serve(server: GameServer) -> list[dict]:
        running = asyncio.create_task(server.run())
        url = f"ws://127.0.0.1:{server.listener.port}/ws"
        hello = {"type": "hello", "protocol": PROTOCOL, "token": server.room.host_token}
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            results = await asyncio.wrap_future(pool.submit(crowd, url, hello, seconds))
        server.stop()
        await running
        return results

    with TimedGame(world) as game, closing(ListenSocket(port=0)) as listener:
        clients = asyncio.run(serve(GameServer(game, listener)))

    wall = begun[-1] - begun[0]
    shown = [one for client in clients for one in client["shown"]]
    to_effect = [acted[steer] - bisect(begun, sent_at) for sent_at, steer, _, _ in shown]
    to_frame = [tick - bisect(begun, sent_at) for sent_at, _, tick, _ in shown]
    print(f"{CARS} cars, {CLIENTS} clients, {wall:.0f} s")
    print(f"Ticks a second: {(len(begun) - 1) / wall:.1f} of {world.hz}")
    print(f"Server: {(cpu[-1] - cpu[0]) / wall:.0%} of a core")
    print(f"The same world with no server, stepped flat out: {alone_share:.0%} of a core")
    print(f"Traffic to each client: {max(client['kb_per_s'] for client in clients):.0f} KB/s")
    for end, ticks in (("the tick that it acts on", to_effect), ("the frame that shows it", to_frame)):
        within = sum(count <= 2 for count in ticks) / len(ticks)
        print(
            f"From sending an input to {end}: {statistics.mean(ticks):.2f} ticks on average, "
            f"{max(ticks)} at worst, {within:.1%} within two"
        )
    print(
        f"Round trip: median {1000 * statistics.median(delay for *_, delay in shown):.0f} ms, "
        f"for the {len(shown)} of {sum(client['inputs'] for client in clients)} inputs that a frame showed"
    )


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 20.0)
