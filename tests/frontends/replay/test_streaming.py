"""A recording is written as the game goes, and outlives whatever ends the process."""

import gc
import signal
import time
import tracemalloc
from contextlib import closing, contextmanager

import pytest
from scenes import car_world
from serving import PATIENCE_S, TcpClient, playing, showing, with_signals

from crumple import CrumpleError, Drive, World
from crumple.frontends.replay import Recorder, Replay, recorder, verify
from crumple.frontends.replay.session import ReplaySession
from engines import crash


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.replay"


def circling():
    world = car_world()
    world.service(Drive).drive(world.spawn("car"), throttle=1, steer=0.5)
    return world


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def disk_full_at(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_the_file_is_never_more_than_a_second_of_the_game_behind(path):
    world = circling()
    with Recorder(world, path):
        for _ in range(40):
            assert world.tick - Replay(path).span[1] <= 62
            world.step(7)
        assert not Replay(path).complete
    assert Replay(path).complete


def test_a_file_that_is_cut_anywhere_plays_and_verifies_as_far_as_it_goes(path):
    world, cut = circling(), path.with_name("cut.replay")
    with Recorder(world, path):
        start = path.stat().st_size
        world.step(300)
    data, frames, ends = path.read_bytes(), list(Replay(path).frames()), set()
    for size in range(start, len(data), 331):
        for padding in (b"", bytes(4096)):
            cut.write_bytes(data[:size] + padding)
            replay = Replay(cut)
            assert list(replay.frames()) == [frame for frame in frames if frame.tick <= replay.span[1]]
        if replay.span[1] not in ends:
            ends.add(replay.span[1])
            verdict = verify(replay)
            assert (verdict.same, verdict.ticks >= replay.span[1]) == (True, True)
    assert len(ends) >= 5


def test_memory_does_not_grow_with_the_recording(path):
    world = circling()
    with Recorder(world, path):
        tracemalloc.start()
        try:
            marks = []
            for ticks in (600, 2400):
                world.step(ticks)
                gc.collect()
                marks.append((tracemalloc.get_traced_memory()[0], path.stat().st_size))
        finally:
            tracemalloc.stop()
    (memory, size), (later_memory, later_size) = marks
    assert later_memory - memory < (later_size - size) / 2


@with_signals
def test_a_full_disk_loses_nothing_once_there_is_room_again(path):
    world = circling()
    recording = Recorder(world, path)
    with disk_full_at(path.stat().st_size + 100):
        with pytest.warns(UserWarning, match="waits in memory"):
            world.step(200)
        for _ in range(2):
            with pytest.raises(CrumpleError, match="Cannot write"):
                recording.close()
    recording.close()
    assert (Replay(path).span, Replay(path).complete, verify(path).same) == ((0, 200), True, True)


@with_signals
def test_a_disk_that_stays_full_stops_the_recording_and_not_the_game(path, monkeypatch):
    monkeypatch.setattr(recorder, "_MAX_BACKLOG_BYTES", 5000)
    world = circling()
    with Recorder(world, path), disk_full_at(path.stat().st_size), pytest.warns(UserWarning) as warned:  # noqa: PT030
        world.step(900)
    assert "Recording stopped" in str(warned[-1].message)
    assert (0 < Replay(path).span[1] < 900, verify(path).same) == (True, True)


def test_a_lockstep_server_that_is_killed_while_idle_has_written_everything(path):
    served = crash.served("--lockstep", "--record", path)
    with served as (process, told), closing(TcpClient(told["tcpPort"])) as engine:
        engine.hello(told["token"], seat=False).ask("step", ticks=90)
        wait_until(lambda: Replay(path).span[1] == 90)
        process.kill()
    assert (Replay(path).complete, verify(path).ticks) == (False, 90)


def test_a_stop_file_ends_a_server_cleanly(path):
    stop = path.with_name("stop")
    with crash.served("--record", path, "--stop-file", stop) as (process, _):
        stop.touch()
        assert process.wait(PATIENCE_S) == 0
    assert (Replay(path).complete, stop.exists()) == (True, False)


@with_signals
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_ends_a_run_with_all_its_outputs(cli, monkeypatch, name):
    step, number = World.step, getattr(signal, name)

    def step_and_signal(world):
        step(world)
        for _ in range(2 * (world.tick == 45)):
            signal.raise_signal(number)

    monkeypatch.setattr(World, "step", step_and_signal)
    before = signal.signal(number, signal.SIG_DFL)  # The tests may run under nohup.
    try:
        done = cli("run", "sumo", "--record", "replay", "--save", "save", "--report", "report")
    finally:
        signal.signal(number, before)
    assert (done.status, "Report written" in done.err) == (128 + number, True)
    assert (Replay("replay").span, Replay("replay").complete, World.load("save").tick) == ((0, 45), True, 45)


@with_signals
def test_players_keep_their_names_when_the_terminal_is_closed(path):
    with playing("sumo", "--record", path) as (process, host):
        host.next("frame", lambda message: message["frame"]["tick"] > 10)
        host.send("rename", name="Ada <b>")
        status = host.next("status", lambda status: "Ada <b>" in status["names"].values())
        host.next("frame")
        host.next("frame")
        process.stderr.close()
        process.send_signal(signal.SIGHUP)
        process.wait(PATIENCE_S)
    replay, car = Replay(path), status["vehicle"]
    assert (replay.complete, replay.names(4)[car]) == (True, "Player 1")
    with showing(ReplaySession(replay)) as server:
        viewer = server.join()
        viewer.send("seek", tick=replay.span[1])
        viewer.next("status", lambda status: status["names"].get(car) == "Ada <b>")
