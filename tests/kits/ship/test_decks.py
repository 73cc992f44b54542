"""Layout documents, and the decks that are made of them."""

import pytest
from hypothesis import given, settings, strategies as st

import crumple
from crumple.kits.ship.internals import BUILT_IN_LAYOUTS, Deck, Internals, ShipLayout

BEAM, GALLEY = {"name": "beam", "roles": "Beam"}, {"name": "galley"}
LEGEND = {"B": BEAM, "g": GALLEY}


def deck(**layout):
    return Deck(ShipLayout(id="skiff", **layout))


@pytest.mark.parametrize("name", BUILT_IN_LAYOUTS)
def test_a_built_in_layout_has_all_eight_coefficients_and_a_sickbay(name):
    built = Deck(BUILT_IN_LAYOUTS[name])
    assert all(built.serving.values())
    assert built.sickbay
    assert built.draw() == [row.rstrip() for row in built.layout.map]


def test_corridors_are_inferred_when_none_is_given():
    built = deck(legend=LEGEND, map=[" B B", "", "g   g"], rally=[(2, 1)])
    assert built.inferred
    assert built.draw() == [" B.B", " .+.", "g...g"]


def test_a_role_implies_its_system():
    assert deck(legend=LEGEND, map=["Bg"]).systems["weapon"] == [(0, 0)]


def test_a_team_walks_round_a_gap_in_the_hull():
    assert deck(legend=LEGEND, map=["B g", ". .", "..."]).distances((0, 0))[2, 0] == 6


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 15), st.integers(0, 15)), min_size=1, max_size=12, unique=True))
def test_inferred_corridors_join_any_rooms(cells):
    built = deck(rooms=[{**BEAM, "cells": cells}])
    assert set(cells) <= set(built.distances(built.rally[0]))


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        (
            {"map": ["B"], "rooms": [{**GALLEY, "cells": [[0, 0]]}]},
            r"'beam' and 'galley' overlap .* \(0, 0\)",
        ),
        ({"map": ["B."], "corridors": [[0, 0]]}, "'beam' and a corridor overlap"),
        ({"map": ["B.. g"]}, r"unreachable .* 'galley' at \(4, 0\)"),
        ({"map": ["B.x"]}, r"unknown 'x' at \(2, 0\)"),
        ({"map": ["\tB"]}, "plain spaces"),
        ({"map": ["..."]}, "no rooms"),
        ({"map": ["B"], "rally": [[5, 5]]}, r"rally point \(5, 5\) is outside"),
        ({"map": ["B"], "legend": {"BB": BEAM}}, "'BB' must be one character"),
        ({"rooms": [{**BEAM, "cells": [[0, 128]]}]}, "less than 128"),
    ],
)
def test_a_faulty_layout_is_reported_by_name(layout, message):
    with pytest.raises(crumple.CrumpleError, match=message):
        crumple.World(
            ["ship.internals"], collections={"ship_layouts": [{"id": "a", "legend": LEGEND, **layout}]}
        )


def test_an_unknown_layout_spawns_nothing():
    world = crumple.World(["ship.internals"])
    with pytest.raises(crumple.CrumpleError, match="Did you mean 'cruiser'"):
        world.spawn("wall", components={"interior": {"layout": "crusier"}})
    assert not world.service(Internals).ships()
