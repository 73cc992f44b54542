"""A bundle's `crumple` command. It is a top-level module there, to run before Crumple is imported.

A player's processor is not the one that compiled the kernels, and the game's folder may be read-only.
"""

import os
from pathlib import Path
from typing import Any


def use_shipped_kernels() -> None:
    # numba keys its cache by the processor's name, and reads these when it is imported.
    os.environ.update(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="", NUMBA_CACHE_DIR="")
    from numba.core import caching

    class Shipped(caching.InTreeCacheLocator):  # type: ignore[misc]
        """numba's own locators skip a folder that they cannot write, whatever it holds."""

        @classmethod
        def from_function(cls, function: Any, file: str) -> Any:
            locator, index = cls(function, file), f"{Path(file).stem}.{function.__qualname__}-*.nbi"
            return locator if any(Path(locator.get_cache_path()).glob(index)) else None

    def save_if_possible(cache: Any, signature: Any, compiled: Any) -> None:
        if os.access(cache.cache_path, os.W_OK):
            save(cache, signature, compiled)

    save, caching.Cache.save_overload = caching.Cache.save_overload, save_if_possible
    caching.CacheImpl._locator_classes.insert(0, Shipped)


if __name__ == "__main__":
    import sys

    use_shipped_kernels()
    if sys.argv[1:2] == ["--precompile"]:
        from crumple.frontends.cli.parent_process import on_process_exit
        from crumple.frontends.cli.precompile import precompile

        on_process_exit(int(sys.argv[3]), lambda: os._exit(1))
        precompile(Path(sys.argv[2]))
    else:
        from crumple.frontends.cli import main

        main()
