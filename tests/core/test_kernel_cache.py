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
