"""The settings of a world that have no effect, because something else in it overrides them."""

from collections.abc import Iterable
from functools import reduce
from operator import getitem

from crumple.core.kit import Kit


def overridden_settings(kits: Iterable[Kit]) -> dict[str, dict[str, str]]:
    """The reason for each, by kit id and dotted path. A null is left out, as it may keep a feature off."""
    installed = {kit.id: kit for kit in kits}
    found: dict[str, dict[str, str]] = {}
    for overrides in (kit.overrides() for kit in installed.values()):
        for kit_id in filter(installed.__contains__, overrides):
            values = installed[kit_id].settings.model_dump(mode="json", by_alias=True)
            for path, reason in overrides[kit_id].items():
                if reduce(getitem, path.split("."), values) is not None:
                    found.setdefault(kit_id, {})[path] = reason
    return found
