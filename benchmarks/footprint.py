"""Start-up time and memory, each in a fresh process, beside Panda3D's Bullet doing the same.

python benchmarks/footprint.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 5
BENCHMARKS = Path(__file__).parent

FIRST_TICK = {
    "Crumple (derby)": "import crumple; crumple.World.from_project('derby').step()",
    "Bullet (empty)": "from panda3d.bullet import BulletWorld; BulletWorld().doPhysics(1 / 60)",
}
PEAK_MEMORY = """
import resource, sys, contenders, scenes
scene = scenes.pile_up(1000)
scenes.run(contenders.{contender}(scene), scene, 300)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def python(code: str, **environment: str) -> tuple[float, str]:
    """The seconds that a program took, and what it printed."""
    started = time.perf_counter()
    command = [sys.executable, "-c", f"{code}\nimport os, sys; sys.stdout.flush(); os._exit(0)"]
    done = subprocess.run(
        command, cwd=BENCHMARKS, env=os.environ | environment, check=True, capture_output=True, text=True
    )
    return time.perf_counter() - started, done.stdout


def main() -> None:
    for name, code in FIRST_TICK.items():
        python(code)
        seconds = statistics.median(python(code)[0] for _ in range(RUNS))
        print(f"Warm start to first tick, {name}: {seconds:.2f} s")
    with tempfile.TemporaryDirectory() as empty_cache:
        cold, _ = python(FIRST_TICK["Crumple (derby)"], NUMBA_CACHE_DIR=empty_cache)
    print(f"Cold start to first tick, compiling every kernel: {cold:.1f} s")
    for contender in ("Crumple", "Bullet"):
        program = PEAK_MEMORY.format(contender=contender)
        python(program.replace("1000", "4"))
        print(f"Peak memory with 1,000 cars, {contender}: {float(python(program)[1]):.0f} MB")


if __name__ == "__main__":
    main()
