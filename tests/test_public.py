"""What the user docs show must keep working, so nothing may leave it, and nothing may join it by accident."""

from pathlib import Path

import pytest
import surface

import crumple.kits

KITS = sorted(Path(crumple.kits.__file__).parent.glob("[!_]*/[!_]*/"))


@pytest.fixture(scope="module")
def now():
    return surface.surface()


def test_nothing_that_was_promised_is_gone(now):
    assert list(surface.broken(surface.pinned(), now)) == []


def test_nothing_is_public_until_it_is_pinned(now):
    added = list(surface.broken(now, surface.pinned()))
    assert added == [], "If these are meant to be public, run: python tests/surface.py"


def test_a_lost_name_and_a_moved_argument_both_count_as_breaks():
    before = {"crumple": ["World", "Kit"], "World.step()": ["ticks", "loud="], "tool x": []}
    now = {"crumple": ["World"], "World.step()": ["seconds", "ticks", "loud="]}
    assert list(surface.broken(before, now)) == [
        "crumple: Kit",
        "World.step(): the order of its arguments",
        "tool x",
    ]


@pytest.mark.parametrize("folder", [kit for kit in KITS if kit.is_dir()], ids=lambda folder: folder.name)
def test_a_kit_of_several_files_has_a_contract_and_a_registration(folder):
    assert {"__init__.py", "contract.py", "kit.py"} <= {file.name for file in folder.iterdir()}
