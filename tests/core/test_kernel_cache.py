"""Compiled kernels are kept on disk, wherever the install is."""

import os
import subprocess
import sys

import pytest

GAME = """
from crumple.core.jit import kernel, on_compile

@kernel
def double(x):
    return 2 * x

with on_compile(lambda name: print("compiling")):
    print(double(2))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is only moved on Linux")
def test_a_read_only_install_compiles_once_into_the_users_cache(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    (tmp_path / "__pycache__").touch()  # which stops even root from making the folder
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "NUMBA_CACHE_DIR": ""}

    def play():
        return subprocess.check_output([sys.executable, "game.py"], cwd=tmp_path, env=environment, text=True)

    assert [play().split(), play().split()] == [["compiling", "4"], ["4"]]


def test_a_cache_that_names_a_module_which_has_gone_is_compiled_afresh(tmp_path):
    def play(module):
        (tmp_path / f"{module}.py").write_text("import typing\nclass Pair(typing.NamedTuple):\n    x: int")
        game = GAME.replace("2 * x", "2 * x.x").replace("double(2)", "double(Pair(2))")
        (tmp_path / "game.py").write_text(f"from {module} import Pair{game}")
        output = subprocess.check_output([sys.executable, "game.py"], cwd=tmp_path, text=True)
        (tmp_path / f"{module}.py").unlink()
        return output.split()

    assert play("before") == play("after") == ["compiling", "4"]


SPAWNS_LATE = """
import gc, numba, crumple

def loaded():
    kernels = [one for one in gc.get_objects() if isinstance(one, numba.core.dispatcher.Dispatcher)]
    return {f"{one.py_func.__name__}{signature}" for one in kernels for signature in one.signatures}

kits = "vehicle.driveable vehicle.spaceship vehicle.aircraft vehicle.tasks character.control"
world = crumple.World(kits.split())
world.step()
before = loaded()
for index, kind in enumerate(["car", "spaceship", "helicopter"]):
    vehicle = world.spawn(kind, at=(100 * index, 0, 0))
    world.service("vehicle.tasks").go_to(vehicle, (0, 50, 300))
world.spawn("player", at=(0, 0, -20))
world.step(60)
print(sorted(loaded() - before))
"""


def test_a_kit_has_its_kernels_ready_before_its_first_entity():
    assert subprocess.check_output([sys.executable, "-c", SPAWNS_LATE], text=True).strip() == "[]"
