"""Forging replays."""

from crumple.core import saves
from crumple.frontends.replay import Replay
from crumple.frontends.replay.format2 import BlockKind, ReplayBlock, pack_head, read_blocks
from crumple.frontends.replay.index import FAMILY, VERSION


def rewrite(path, change=lambda entries: None, **about):
    """Alter a replay's journal or its head, and give it good checksums again."""
    replay = Replay(path)
    entries = list(replay.entries())
    change(entries)
    *_, rest = saves.split_sealed(path.read_bytes(), FAMILY, VERSION, path)
    blocks = [ReplayBlock(BlockKind.JOURNAL, saves.deflate(entries))]
    blocks += [block for block in read_blocks(rest, path) if block.kind != BlockKind.JOURNAL]
    path.write_bytes(
        pack_head(replay.index.about.to_json() | about) + b"".join(map(ReplayBlock.pack, blocks))
    )
