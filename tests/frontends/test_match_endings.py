"""`crumple run` says why a match ended."""

import json

import pytest

CALLED = {"rules": [{"every": 1, "do": {"verb": "end_match"}}]}


@pytest.mark.parametrize(
    ("time_limit", "rest", "reason", "words"),
    [(0, CALLED, "called", "ended by end_match"), (1, {}, "time", "Time ran out")],
)
def test_the_verdict_gives_the_real_reason(cli, tmp_path, time_limit, rest, reason, words):
    kits = {"vehicle.rivals": {"cars": 3}, "match.knockout": {"countdown": 0, "timeLimit": time_limit}}
    (tmp_path / "crumple.json").write_text(json.dumps({"name": "Yard", "kits": kits, **rest}))
    assert json.loads(cli("run", str(tmp_path), "--json").out)["reason"] == reason
    said = " ".join(cli("run", str(tmp_path)).out.split())
    assert words in said
    assert ("Time ran out" in said) == (reason == "time")
