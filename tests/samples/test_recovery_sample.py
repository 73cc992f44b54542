"""A format 1 save in the middle of a burst tyre and two failed drivers. The values are its own build's."""

from pathlib import Path

import pytest

from crumple import Drive, World
from crumple.kits.vehicle.recovery import RecoveryRequest

SAMPLE = Path(__file__).parent / "recovery-1.crumple"
BURST, SWERVING, ASKED, SHIP = "e1", "e2", "e3", "e4"


def test_it_keeps_every_loss_request_and_goal():
    world = World.load(SAMPLE)
    recovery, tasks = world.service("vehicle.recovery"), world.service("vehicle.tasks")
    losses = [recovery.loss(one) for one in (BURST, SWERVING, SHIP)]
    assert [(loss.trigger, loss.source, loss.started, loss.goal_valid) for loss in losses] == [
        ("burst_tyre", None, 1, True),
        ("driver_failure", BURST, 1, True),
        ("driver_failure", None, 1, None),
    ]
    assert recovery.status(ASKED) == (
        RecoveryRequest(
            entity=ASKED,
            version=1,
            source="ai",
            epoch=1,
            mode="car",
            goal_version=1,
            had_goal=True,
            requested=1,
            expected="stable",
            fallbacks=["evacuate", "park"],
            status="succeeded",
            ended=1.1,
            waiting_for=[],
        )
    )
    assert recovery.status(SHIP).waiting_for == ["reactions_released", "valid_source", "executor_accepts"]
    assert (recovery.next_check(BURST), recovery.next_check(ASKED)) == (pytest.approx(2 / 60), None)
    assert [tasks.goal(car).status for car in (BURST, SWERVING, ASKED)] == ["active"] * 3


def test_its_reactions_go_on_where_they_were():
    world = World.load(SAMPLE)
    world.step()
    states = [world.service(Drive).state(one) for one in (BURST, SWERVING, SHIP)]
    assert [state.source for state in states] == ["reaction", "post_failure", "post_failure"]
    assert [state.steer for state in states] == pytest.approx([-0.1964886, 0.3016299, 0])
    assert [(state.throttle, state.brake) for state in states] == [(0, 0.15), (0, 0), (0.5, 0)]
