"""Replays: record a world, watch it again, and check that it simulates the same."""

from crumple.frontends.replay.file import Replay
from crumple.frontends.replay.recorder import Recorder
from crumple.frontends.replay.verification import VerifyResult, verify

__all__ = ["Recorder", "Replay", "VerifyResult", "verify"]
