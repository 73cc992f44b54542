"""`crumple sweep`, on real worker processes and a real Dask cluster."""

import csv
import json
import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

import crumple
from crumple.frontends.common.match import run_match
from crumple.frontends.sweep import plan_sweep, run_sweep
from crumple.frontends.sweep.summary import win_rate

pytestmark = pytest.mark.xdist_group("sweep")

NAMES = ["=1+1", "<b>$x^$</b>", "@Bo"]
KITS = {
    "world.arena": {"radius": 12},
    "vehicle.damage": {"health": 10},
    "vehicle.rivals": {"cars": 3, "names": NAMES, "spawnRadius": 8},
    "match.knockout": {"lives": 1, "countdown": 0, "timeLimit": 15},
}
VARY, SEEDS = "vehicle.damage.health=10,25", 12
GREMLIN = """
import os
import crumple

class Gremlin(crumple.Kit):
    '''It spoils two matches.'''

    id = "test.gremlin"

    def wire(self):
        self.ctx.each_tick(crumple.Phase.RULES, self.strike)

    def strike(self):
        if self.ctx.seed == 1:
            raise ValueError("=gremlins")
        if self.ctx.seed == 2:
            os._exit(7)
"""
CLUSTER = """
import sys
from distributed import LocalCluster

if __name__ == "__main__":
    with LocalCluster(host="127.0.0.1", dashboard_address=None, n_workers=2, threads_per_worker=1) as cluster:
        print(cluster.scheduler_address, *(nanny.pid for nanny in cluster.workers.values()), flush=True)
        sys.stdin.read()
"""


def command(project, out, *options):
    return [sys.executable, "-m", "crumple", "sweep", project, "--out", out, *map(str, options)]


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brawl")
    (folder / "crumple.json").write_text(
        json.dumps({"schema": "crumple.project/1", "name": "<i>Brawl", "kits": KITS})
    )
    return folder


@pytest.fixture(scope="module")
def swept(project):
    out = project / "sweep"
    printed = subprocess.check_output(command(project, out, "--vary", VARY, "--seeds", SEEDS, "--json"))
    return out, json.loads(printed)


def test_each_row_is_the_match_that_its_seed_and_settings_play(project, swept):
    out, summary = swept
    matches = rows(out / "matches.csv")
    assert [(row["vehicle.damage.health"], row["seed"]) for row in matches] == [
        (health, str(seed)) for health in ("10", "25") for seed in range(SEEDS)
    ]
    alone = run_match(crumple.World.from_project(project, seed=5, config={"vehicle.damage": {"health": 25}}))
    assert matches[SEEDS + 5]["digest"] == alone.digest
    frail, tough = summary["variants"]
    assert frail["length"]["mean"] == pytest.approx(mean(row["seconds"] for row in matches[:SEEDS]), abs=0.01)
    assert frail["length"]["mean"] < tough["length"]["mean"]
    assert sum(one["wins"] for one in frail["wins"]) == SEEDS
    assert frail["wrecks"]["crash"] == pytest.approx(mean(row["wrecks_crash"] for row in matches[:SEEDS]))


def mean(cells):
    numbers = list(map(float, cells))
    return sum(numbers) / len(numbers)


def test_names_stay_text_in_the_sheets_and_the_report(swept):
    out, _ = swept
    assert {row["driver"] for row in rows(out / "wins.csv")} == {"'=1+1", "<b>$x^$</b>", "'@Bo"}
    assert "'=1+1" in {row["winner"] for row in rows(out / "matches.csv")}
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 3
    assert page.count("=1+1") == page.count("&lt;b&gt;$x^$&lt;/b&gt;") == 2
    assert "<b>$" not in page
    assert "<i>" not in page


def test_the_interval_is_wilsons():
    rate = win_rate("anyone", 81, 263)
    assert (rate.low, rate.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert (win_rate("anyone", 0, 20).low, win_rate("anyone", 0, 20).high) == pytest.approx(
        (0, 0.1611), abs=1e-4
    )


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_sweep_leaves_no_worker_and_resumes_to_the_same_results(
    project, swept, tmp_path, blow
):
    ledger, options = tmp_path / "sweep.jsonl", ["--vary", VARY, "--workers", 1, "--seeds"]
    with subprocess.Popen(
        command(project, tmp_path, *options, 1000), stderr=subprocess.PIPE, text=True
    ) as sweep:
        while not ledger.exists() or ledger.read_text().count("\n") < 4:
            assert sweep.poll() is None
            time.sleep(0.01)
        workers = psutil.Process(sweep.pid).children()
        sweep.send_signal(blow)
        said = sweep.stderr.read()
    assert all(one.status() == psutil.STATUS_ZOMBIE for one in psutil.wait_procs(workers, 2)[1])
    assert ("to resume" in said) == (tmp_path / "report.html").exists() == (blow == signal.SIGINT)
    kept = ledger.read_text()
    ledger.write_text(kept + '{"variant": 1, "se')
    subprocess.run(command(project, tmp_path, *options, SEEDS), check=True)
    assert ledger.read_text().startswith(kept)
    assert ledger.read_text().count("\n") == max(1 + 2 * SEEDS, kept.count("\n"))
    assert (tmp_path / "matches.csv").read_bytes() == (swept[0] / "matches.csv").read_bytes()


def test_a_cluster_gives_the_local_results_though_a_worker_is_killed_and_the_folder_is_gone(
    swept, project, tmp_path
):
    (copy := tmp_path / "copy").mkdir()
    (copy / "crumple.json").write_bytes((project / "crumple.json").read_bytes())
    plan = plan_sweep(copy, [VARY], SEEDS)
    (copy / "crumple.json").unlink()
    (tmp_path / "cluster.py").write_text(CLUSTER)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": tmp_path}
    with subprocess.Popen([sys.executable, "cluster.py"], **pipes) as cluster:
        address, victim, _ = cluster.stdout.readline().split()
        run_sweep(
            plan,
            tmp_path / "out",
            scheduler=address,
            on_progress=lambda done: done == 6 and os.kill(int(victim), signal.SIGKILL),
        )
    for name in ("matches.csv", "wins.csv"):
        assert (tmp_path / "out" / name).read_bytes() == (swept[0] / name).read_bytes()


def test_a_match_that_raises_and_one_that_kills_its_process_are_recorded_and_the_rest_go_on(
    project, tmp_path
):
    (tmp_path / "gremlin.py").write_text(GREMLIN)
    (info := tmp_path / "gremlin-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: gremlin\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[crumple.kits]\ntest.gremlin = gremlin:Gremlin\n")
    options = "--set", "test.gremlin={}", "--seeds", 5, "--workers", 1
    done = subprocess.run(
        command(project, "out", *options), cwd=tmp_path, capture_output=True, text=True, check=True
    )
    errors = [row["error"] for row in rows(tmp_path / "out/matches.csv")]
    assert errors == ["", "ValueError at tick 1: =gremlins", "Its process died 2 times (status 7).", "", ""]
    assert "Seed 1 of as it is: ValueError" in done.stderr
    assert "Failed matches" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_results_of_another_sweep_and_other_peoples_files_are_left_alone(project, swept, tmp_path):
    before = (swept[0] / "sweep.jsonl").read_bytes()
    with pytest.raises(crumple.CrumpleError, match="another project, settings"):
        run_sweep(plan_sweep(project, [VARY], SEEDS, settings=["world.arena.radius=13"]), swept[0])
    assert (swept[0] / "sweep.jsonl").read_bytes() == before
    (tmp_path / "report.html").write_text("Mine")
    with pytest.raises(crumple.CrumpleError, match="is not an earlier"):
        run_sweep(plan_sweep(project), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


def test_values_may_be_lists_and_every_combination_is_tried(project):
    plan = plan_sweep(
        project, ["vehicle.driveable.size=[2,1,4], [1,1,2]", 'vehicle.rivals.names=["a,]"],["b"]']
    )
    assert len(plan.variants) == 4
    assert plan.variants[2].config == {
        "vehicle.driveable": {"size": [1, 1, 2]},
        "vehicle.rivals": {"names": ["a,]"]},
    }


@pytest.mark.parametrize(
    ("vary", "words"),
    [
        (["vehicle.damage.health"], "kit.key=a,b,c"),
        (["vehicle.damage.health=1,,2"], "kit.key=a,b,c"),
        (["vehicle.damage.health=1,1"], "twice"),
        (["vehicle.damage.helth=1,2"], "health"),
        (["vehicle.rivals.cars=2,99"], "16"),
        (["vehicle.damage.health=" + ",".join(map(str, range(1001)))], "limit is 1,000"),
    ],
)
def test_a_bad_variation_is_refused_before_any_match(project, vary, words):
    with pytest.raises(crumple.CrumpleError, match=words):
        plan_sweep(project, vary)


def test_a_scheduler_that_is_not_there_is_explained(project, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        done = subprocess.run(
            command(project, tmp_path, "--scheduler", address), capture_output=True, text=True
        )
    assert done.returncode == 1
    assert f"No Dask scheduler answers at {address}" in done.stderr
