"""One libFuzzer process: `worker.py READER FOLDER [LIBFUZZER'S OPTIONS]`. `run.py` starts it."""

import json
import logging
import re
import sys
import tempfile
import traceback
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from random import Random

import atheris
from mutating import mutate

_SOURCE = Path(find_spec("crumple").origin).parent
_HAS_KERNELS = re.compile(r"@(kernel|helper|inlined)|\bcompile_kernel\(")
_SHARE_OF_RAW_CHANGES = 0.1
_SHARE_OF_FRESH_STARTS = 0.2
"""libFuzzer favours inputs that are quick, which are those that are refused at once."""


def _compiled_modules() -> list[str]:
    """numba cannot compile a function whose bytecode has been instrumented."""
    files = (file for file in _SOURCE.rglob("*.py") if _HAS_KERNELS.search(file.read_text()))
    return [".".join(file.relative_to(_SOURCE.parent).with_suffix("").parts) for file in files]


def _place_of(error: BaseException) -> str:
    """What a finding is filed under: its type, and the innermost line of Crumple that it came through."""
    error = error.__cause__ or error
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if str(_SOURCE) in frame.filename]
    where = f"{Path(ours[-1].filename).stem}-{ours[-1].name}" if ours else str(error)[:60]
    return re.sub(r"[^\w-]+", "_", f"{type(error).__name__}-{where}")


def _mutate(seeds: list[bytes], data: bytes, most_bytes: int, seed: int) -> bytes:
    random = Random(seed)
    if random.random() < _SHARE_OF_FRESH_STARTS:
        data = random.choice(seeds)
    try:
        if random.random() > _SHARE_OF_RAW_CHANGES or b'"caches"' in data:
            changed = json.dumps(mutate(json.loads(data), random)).encode()
            return changed if len(changed) <= most_bytes else data
    except (ValueError, RecursionError):
        pass
    return bytes(atheris.Mutate(data, most_bytes))


def main(name: str, folder: Path, options: list[str]) -> None:
    with atheris.instrument_imports(include=["crumple"], exclude=_compiled_modules()):
        from readers import READERS
        from seeds import SEEDS
    logging.disable()
    scratch, corpus = Path(tempfile.mkdtemp(dir=folder, prefix="scratch")), folder / "corpus"
    if not corpus.exists():
        seeds = [one if isinstance(one, bytes) else json.dumps(one).encode() for one in SEEDS[name](scratch)]
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            READERS[name](seed, scratch)  # which compiles the kernels, before there is a cap on time
            (corpus / f"seed-{number}").write_bytes(seed)

    def read(data: bytes) -> None:
        # An exception is filed and the run goes on, since a new process takes long to read the corpus.
        try:
            READERS[name](data, scratch)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in Rapier is no `Exception`
            if not (finding := folder / "findings" / _place_of(error)).exists():
                finding.write_bytes(data)
                finding.with_suffix(".txt").write_text(traceback.format_exc(), errors="replace")

    seeds = [file.read_bytes() for file in sorted(corpus.glob("seed-*"))]
    atheris.Setup([sys.argv[0], *options, str(corpus)], read, custom_mutator=partial(_mutate, seeds))
    atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
