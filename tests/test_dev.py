"""When dev.py installs. The installer is replaced by a recorder here, and .ci/run uses the real one."""

import importlib.util
import runpy
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def dev(tmp_path):
    for name in ("dev.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "web", tmp_path / "web", ignore=shutil.ignore_patterns("node_modules"))
    bindings = Path("src/crumple/frontends/bindings.json")
    (tmp_path / bindings).parent.mkdir(parents=True)
    shutil.copy(ROOT / bindings, tmp_path / bindings)
    spec = importlib.util.spec_from_file_location("dev", tmp_path / "dev.py")
    dev = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(dev)
    dev.PYTHON.parent.mkdir(parents=True)
    dev.PYTHON.touch()
    dev.installs, dev.builds, dev.online = [], 0, True

    def succeeds(*command):
        if command[-1] == "build":
            dev.builds += 1
            toolchain = runpy.run_path(str(dev.TOOLCHAIN))
            toolchain["STATIC"].mkdir(parents=True, exist_ok=True)
            toolchain["BUILT"].write_text(toolchain["sources"]())
        if "--editable" not in command:
            return True
        dev.installs.append(command[-1])
        return dev.online

    dev.succeeds, dev.hand_over = succeeds, lambda *arguments: arguments
    return dev


def test_tools_are_installed_only_once_they_are_needed(dev, monkeypatch):
    monkeypatch.chdir(dev.ROOT)
    assert dev.main(["run", "derby"])[-3:] == ("crumple", "run", "derby")
    dev.main(["run", "sumo"])
    assert dev.installs == ["."]
    assert dev.main(["test", "-k", "crash"]) == ("-m", "pytest", "-k", "crash")
    dev.main(["run", "derby"])
    assert dev.installs == [".", ".[dev]"]


def test_changed_pins_are_installed(dev):
    dev.main(["check"])
    (dev.ROOT / "constraints.txt").write_text("numpy==2.0.0\n")
    dev.main(["run", "derby"])
    assert dev.installs == [".[dev]", ".[dev]"]


def test_a_failed_install_is_tried_again(dev):
    dev.online = False
    with pytest.raises(SystemExit, match="the install failed"):
        dev.main(["run", "derby"])
    dev.online = True
    dev.main(["run", "derby"])
    assert dev.installs == [".", "."]


def test_the_player_is_rebuilt_when_it_is_needed_and_its_sources_have_changed(dev):
    dev.main(["run", "derby"])
    assert dev.builds == 0
    dev.main(["play"])
    dev.main(["play"])
    assert dev.builds == 1
    (dev.ROOT / "web/src/main.ts").write_text("// changed")
    dev.main(["play"])
    assert dev.builds == 2
