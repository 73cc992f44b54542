"""Opening projects of growing size, and refusing files past a limit. Each refusal has a new process."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from crumple import World
from crumple.content.json_reader import MAX_BYTES

SIZES = (2_500, 10_000, 40_000)
REFUSE = """
import logging, sys, time
from crumple import CrumpleError, World
logging.disable()
World()
start = time.process_time()
try:
    message = World.from_project(sys.argv[1]).mod_problems()[0].message
except CrumpleError as error:
    message = str(error).partition(": ")[2] or str(error)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(f"{time.process_time() - start:.2f} s, {int(peak) // 1024} MB: {message.replace(sys.argv[1], '')[:70]}")
"""
ROW = {"kind": "wall", "repeat": {"count": 10_000, "step": [1, 0]}}
PAST_A_LIMIT: dict[str, Callable[[], dict[str, str]]] = {
    "size": lambda: {"crumple.json": " " * 8 * MAX_BYTES},
    "values": lambda: {"crumple.json": "[" + "[]," * (MAX_BYTES // 4) + "]"},
    "nesting": lambda: {"crumple.json": "[" + "[]," * 200_000 + "[" * 40},
    "unclosed quotes": lambda: {"crumple.json": '\\"' * (MAX_BYTES // 2)},
    "documents": lambda: {"crumple.json": json.dumps({"scene": [{"kind": "wall", "at": [0, 0]}] * 50_001})},
    "entities": lambda: {"crumple.json": json.dumps({"scene": [ROW] * 1000})},
    "taps": lambda: {"crumple.json": json.dumps({"hooks": [{"hook": "vehicle.damage"}] * 4097})},
    "mods": lambda: {"crumple.json": "{}"} | {f"mods/m{n}.json": f'{{"id": "m{n}"}}' for n in range(1000)},
    "a mod's size": lambda: {"crumple.json": "{}", "mods/big.json": " " * MAX_BYTES},
}


def scene(count: int) -> str:
    """Props and walls with ids and options, one archetype for every ten, and a comment."""
    kinds = ("prop", "wall")
    archetypes = [{"id": f"a{n}", "kind": kinds[n % 2]} for n in range(count // 10)]
    instances = [
        {
            "id": f"i{n}",
            "archetype": f"a{n // 10}",
            "at": [n % 200 * 5, n // 200 * 5],
            "set": {"size": [1, 2, 1]},
        }
        for n in range(count)
    ]
    return "// A large yard.\n" + json.dumps({"archetypes": archetypes, "scene": instances})


def write(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        World.from_project(write(Path(scratch), {"crumple.json": scene(20)}))
        for count in SIZES:
            folder = write(Path(scratch), {"crumple.json": scene(count)})
            start = time.process_time()
            World.from_project(folder)
            seconds = time.process_time() - start
            print(f"{count:,} instances: {seconds:.2f} s of CPU, {seconds / count * 1e6:.0f} µs each")
        for index, (name, files) in enumerate(PAST_A_LIMIT.items()):
            print(f"{name}: ", end="", flush=True)
            folder = write(Path(scratch) / str(index), files())
            subprocess.run([sys.executable, "-c", REFUSE, folder], check=True)


if __name__ == "__main__":
    main()
