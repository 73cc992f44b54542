"""An output replaces only an earlier one of its own kind, and a recording replaces nothing."""

import stat
import sys
from pathlib import Path

import pytest

from crumple import CrumpleError, World
from crumple.frontends.replay import Recorder, Replay
from crumple.frontends.report import Reporter
from crumple.present.models import model_glb

on_posix = pytest.mark.skipif(sys.platform == "win32", reason="Needs POSIX links, modes and signals")
RUN = ("run", "sumo", "--seconds", "0.1")
SWEEP = ("sweep", "sumo", "--seeds", "1", "--seconds", "0.1", "--workers", "1", "--out", ".")
SHIPS = str(Path(__file__).parents[1] / "samples/ships-1.json")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("[!.]*") if path.is_file()}


def refusal(cli, *words):
    before, done = contents(), cli(*words)
    assert (done.status, contents()) == (1, before), done.err
    return done.err


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ((*RUN, "--save", "mine"), "mine"),
        ((*RUN, "--record", "mine"), "mine"),
        ((*RUN, "--report", "mine"), "mine"),
        (("ship", "inspect", SHIPS, "--picture", "mine.png"), "mine.png"),
        (("model", "inspect", "van.glb", "--picture", "mine.png"), "mine.png"),
        (("schemas", "game"), "game/.crumple/mod.schema.json"),
    ],
)
def test_another_file_is_replaced_only_by_force(cli, words, name):
    Path("van.glb").write_bytes(model_glb("van"))
    if "game" in words:
        cli("new", "game")
    Path(name).write_text("my notes")
    assert "--force" in refusal(cli, *words)
    assert cli(*words, "--force").status == 0
    assert Path(name).read_bytes() != b"my notes"
    assert cli(*words).status == (1 if "--record" in words else 0)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (("play", "sumo", "--no-browser", "--port", "0", "--record", "mine"), "mine"),
        (("serve", "sumo", "--port", "0", "--tcp-port", "0", "--record", "mine"), "mine"),
        (("serve", "sumo", "--port", "0", "--tcp-port", "0", "--ready-file", "mine"), "mine"),
        (("new", "."), ".crumple/project.schema.json"),
        *((SWEEP, name) for name in ("report.html", "wins.csv", "matches.csv", "sweep.jsonl")),
    ],
)
def test_the_other_commands_spare_a_file_too(cli, words, name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("my notes")
    assert name in refusal(cli, *words)


def test_a_sweep_spares_a_report_that_is_no_longer_its_own_and_force_starts_again(cli):
    assert cli(*SWEEP).status == 0
    Path("report.html").unlink()
    assert cli(*RUN, "--report", "report.html").status == 0
    assert "not an earlier sweep's report" in refusal(cli, *SWEEP)
    assert cli(*SWEEP, "--seconds", "0.2", "--force").status == 0
    assert '"seconds": 0.2' in Path("sweep.jsonl").read_text().splitlines()[0]


def test_no_output_replaces_one_of_another_kind(cli):
    made = {"--save": "save", "--record": "replay", "--report": "report"}
    assert (
        cli(*RUN, *(word for pair in made.items() for word in pair)).status == cli("new", "other").status == 0
    )
    for option, own in made.items():
        for name in {*made.values(), "other/crumple.json"} - {own}:
            assert f"Cannot write {name}: it exists" in refusal(cli, *RUN, option, name)


@on_posix
@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("sumo --save new --report ./new", "it is the save"),
        ("sumo --record new --report dangling", "it is the replay"),
        ("save --record link", "it is the save"),
        ("save --report save", "it is the save"),
        ("game --save game/crumple.json", "the project's own file"),
        ("sumo --save locked", "read-only"),
        ("sumo --record locked", "read-only"),
        ("sumo --save game", "a folder"),
        ("sumo --save results/", "a folder"),
        ("sumo --save loop", "Cannot write loop"),
    ],
)
def test_even_force_spares_inputs_other_outputs_and_read_only_files(cli, words, complaint):
    cli("new", "game")
    for name in ("save", "locked"):
        World().save(name)
    Path("locked").chmod(0o444)
    for name, target in {"link": "save", "dangling": "new", "loop": "loop"}.items():
        Path(name).symlink_to(target)
    assert complaint in refusal(cli, "run", *words.split(), "--force")


@on_posix
@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path, mode):
    real, link = tmp_path / "real", tmp_path / "link"
    World(seed=1).save(real)
    real.chmod(mode)
    link.symlink_to(real)
    World(seed=2).save(link)
    assert (link.is_symlink(), World.load(real).seed, stat.S_IMODE(real.stat().st_mode)) == (True, 2, mode)


def test_a_file_that_appears_during_the_match_is_spared_and_the_other_outputs_are_written(cli, monkeypatch):
    step = World.step
    monkeypatch.setattr(World, "step", lambda world: (step(world), Path("save").write_text("my notes")))
    done = cli(*RUN, "--save", "save", "--report", "report")
    assert (done.status, Path("save").read_text()) == (1, "my notes")
    assert sorted(path.name for path in Path().iterdir()) == ["report", "save"]


@on_posix
def test_a_replay_that_fails_does_not_cost_the_save(cli, monkeypatch):
    step = World.step
    monkeypatch.setattr(World, "step", lambda world: (step(world), Path("replay").unlink(missing_ok=True)))
    done = cli(*RUN, "--record", "replay", "--save", "save")
    assert (done.status, "was deleted" in done.err, World.load("save").tick) == (1, True, 6)


@pytest.mark.parametrize(
    "write",
    [
        World.save,
        lambda world, path, **options: Recorder(world, path, **options).close(),
        lambda world, path, **options: Reporter(world, path, **options).close(),
    ],
)
def test_a_python_call_replaces_its_own_kind_or_an_empty_file(tmp_path, write):
    path, world = tmp_path / "output", World.from_project("sumo")
    path.touch()
    for _ in range(2):
        write(world, path)
    path.write_text("my notes")
    with pytest.raises(CrumpleError, match="is not an earlier"):
        write(world, path)
    assert path.read_text() == "my notes"
    write(world, path, force=True)
    assert path.read_bytes() != b"my notes"


def test_a_refused_recorder_leaves_the_earlier_replay(tmp_path):
    world = World()
    with Recorder(world, tmp_path / "old"):
        world.step(4)
    with Recorder(world, tmp_path / "new"), pytest.raises(CrumpleError, match="already being recorded"):
        Recorder(world, tmp_path / "old")
    assert Replay(tmp_path / "old").span == (0, 4)


def test_a_report_that_could_not_be_written_is_written_by_the_next_close(tmp_path):
    path = tmp_path / "report.html"
    reporter = Reporter(World.from_project("sumo"), path)
    path.mkdir()
    for _ in range(2):
        with pytest.raises(CrumpleError, match="a folder"):
            reporter.close()
    path.rmdir()
    reporter.close()
    assert "incident report" in path.read_text(encoding="utf-8")
