"""Updates a folder's delivered files atomically, keeping the user's edits."""

import json
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from crumple.content.json_reader import read_json
from crumple.core.errors import CrumpleError
from crumple.core.files import check_replaceable, check_schema
from crumple.frontends.deliver import transaction
from crumple.frontends.deliver.transaction import FileChange, fingerprint, fingerprint_at, has_file
from crumple.frontends.project import pack

MANIFEST = pack.DELIVERY_MARKER
"""The hash of each file as it was delivered, which distinguishes an edit from an older version."""
OUTCOMES = ("added", "updated", "removed", "replaced", "kept", "unchanged")
_FAMILY, _VERSION = "crumple.delivery", 1


class Update:
    def __init__(self, root: Path, engine: str, *, dry_run: bool) -> None:
        self._root, self._engine = Path(os.path.realpath(root)), engine
        if not dry_run:
            transaction.recover(self._root)
        elif transaction.is_unfinished(self._root):
            raise CrumpleError(
                f"A delivery to {root} was interrupted. Deliver without --dry-run to finish it."
            )
        self._before = self._read_manifest()
        self._after: dict[str, str] = {}
        self._changes: dict[str, FileChange] = {}

    def place(self, name: str) -> Path:
        return transaction.place(self._root, name)

    def delivered(self, name: str) -> str | None:
        """The fingerprint that a file was last delivered with."""
        return self._before.get(name)

    def exclude(self, folder: str) -> None:
        """Exclude a folder's delivered files from this update."""
        self._after |= {
            name: digest for name, digest in self._before.items() if name.startswith(f"{folder}/")
        }

    def plan(
        self, files: Mapping[str, bytes], *, user_files: Collection[str], force: bool
    ) -> dict[str, list[str]]:
        """Decide what becomes of each file. Returns their names by outcome."""
        outcomes: dict[str, list[str]] = {outcome: [] for outcome in OUTCOMES}
        for name in sorted({*files, *(self._before.keys() - self._after.keys())}):
            path, data, delivered = self.place(name), files.get(name), self._before.get(name)
            found = fingerprint_at(path)
            wanted = None if data is None else fingerprint(data)
            if found is None and wanted is None:
                continue
            if found == wanted:
                outcome = "unchanged"
            elif found is None:
                outcome = "added"
            elif found == delivered:
                outcome = "updated" if wanted else "removed"
            elif name in user_files:
                continue
            else:
                outcome = "replaced" if force and wanted else "kept"
            outcomes[outcome].append(name)
            if outcome not in ("unchanged", "kept"):
                self._change(name, found, data)
            if digest := delivered if outcome == "kept" else wanted:
                self._after[name] = digest
        if self._after != self._before:
            manifest = {"schema": f"{_FAMILY}/{_VERSION}", "engine": self._engine, "files": self._after}
            text = json.dumps(manifest, indent=2, sort_keys=True)
            self._change(MANIFEST, fingerprint_at(self.place(MANIFEST)), f"{text}\n".encode())
        return outcomes

    def apply(self) -> None:
        if self._changes:
            transaction.commit(self._root, self._changes)

    def _change(self, name: str, found: str | None, data: bytes | None) -> None:
        check_replaceable(self.place(name))
        self._changes[name] = FileChange(found, data)

    def _read_manifest(self) -> dict[str, str]:
        path = self.place(MANIFEST)
        if not has_file(path):
            return {}
        advice = "Restore it, or delete it: files that differ will then count as your edits."
        try:
            manifest = read_json(path)
        except CrumpleError as error:
            raise CrumpleError(f"{error} {advice}") from None
        files = manifest.get("files") if isinstance(manifest, dict) else None
        if not isinstance(files, dict) or not all(map(_is_safe_path, files)):
            raise CrumpleError(f"{path} is not a list of delivered files. {advice}")
        check_schema(manifest.get("schema"), _FAMILY, _VERSION, path)
        if (other := manifest.get("engine")) != self._engine:
            raise CrumpleError(f"{self._root} holds a delivery for {other}. Name another folder.")
        return files


def _is_safe_path(name: str) -> bool:
    return "\0" not in name and not Path(name).anchor and ".." not in Path(name).parts
