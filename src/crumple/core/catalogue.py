"""The kits that a world can install, and the order that a set of them runs in."""

from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module

from crumple.core.errors import CrumpleError, quote, suggest, unknown
from crumple.core.kit import Kit, capabilities

ENTRY_POINT = "crumple.kits"
ENGINE = "game.engine"


class Catalogue:
    """Built-in kits, then those of installed packages. Each is imported only when it is needed."""

    def __init__(self, built_in: Mapping[str, str], own: Iterable[type[Kit]] = ()) -> None:
        self._paths = dict(built_in)
        self._loaded: dict[str, type[Kit]] = {}
        self._discovered = False
        for kit in own:
            self.get(kit)

    def copy(self) -> "Catalogue":
        twin = Catalogue(self._paths)
        twin._loaded.update(self._loaded)
        return twin

    def ids(self) -> list[str]:
        if not self._discovered:
            from importlib.metadata import entry_points

            for entry in sorted(entry_points(group=ENTRY_POINT), key=lambda entry: entry.name):
                self._paths.setdefault(entry.name, entry.value)
            self._discovered = True
        return list({**self._paths, **self._loaded})

    def __iter__(self) -> Iterator[type[Kit]]:
        """Every kit that can be imported. One package's fault does not hide the other kits."""
        first = list(self._paths)
        for kit_id in first:
            yield from self._if_importable(kit_id)
        for kit_id in self.ids():
            if kit_id not in first:
                yield from self._if_importable(kit_id)

    def get(self, kit: str | type[Kit]) -> type[Kit]:
        """A kit by its id. Passing a class makes it known."""
        if not isinstance(kit, str):
            return self._register_class(kit)
        if kit not in self._loaded:
            if kit not in self._paths and kit not in self.ids():
                provider = next((known for known in self if kit in known.provides), None)
                if provider is not None:
                    raise CrumpleError(
                        f"Unknown kit {kit!r}: that is a capability. Did you mean {provider.id!r}?"
                    )
                raise unknown("kit", kit, self.ids())
            self._import(kit)
        return self._loaded[kit]

    def complete(self, kits: Iterable[type[Kit]]) -> list[type[Kit]]:
        """`kits` and a provider for everything that they require, in running order."""
        chosen = list(kits)
        for kit in chosen:
            for need in kit.requires:
                if need != ENGINE and not any(need in capabilities(other) for other in chosen):
                    chosen.append(self._provider(need, kit))
        return in_running_order(chosen)

    def _provider(self, need: str, asker: type[Kit]) -> type[Kit]:
        if need in self._paths or need in self._loaded:
            return self.get(need)
        for kit in self:
            if need in capabilities(kit):
                return kit
        offered = [name for kit in self for name in capabilities(kit)]
        raise CrumpleError(f"{asker.id} requires {need!r}, which no kit provides. {suggest(need, offered)}")

    def _if_importable(self, kit_id: str) -> list[type[Kit]]:
        try:
            return [self.get(kit_id)]
        except CrumpleError:
            return []

    def _import(self, kit_id: str) -> None:
        path = self._paths[kit_id]
        module, _, name = path.partition(":")
        try:
            kit = getattr(import_module(module), name)
        except Exception as error:
            raise CrumpleError(f"The kit {kit_id!r} cannot be imported from {path}: {error}") from error
        if getattr(kit, "id", None) != kit_id:
            raise CrumpleError(f"{path} is registered as {kit_id!r}, so its `id` must be {kit_id!r}.")
        self._loaded[kit_id] = _well_formed(kit)

    def _register_class(self, kit: type[Kit]) -> type[Kit]:
        _well_formed(kit)
        taken = kit.id in self._paths or kit.id in self._loaded
        if taken and self.get(kit.id) is not kit:
            raise CrumpleError(f"Another kit already has the id {kit.id!r}. Give {kit.__name__} its own.")
        self._loaded[kit.id] = kit
        return kit


def _well_formed(kit: object) -> type[Kit]:
    if not (isinstance(kit, type) and issubclass(kit, Kit)):
        raise CrumpleError(f"A kit is an id or a subclass of crumple.Kit (got {quote(kit)}).")
    if not isinstance(getattr(kit, "id", None), str):
        raise CrumpleError(f"{kit.__name__} needs an id, such as id = 'mygame.wind'.")
    for name in ("provides", "requires", "after", "events", "hooks"):
        if not isinstance(getattr(kit, name), tuple | list):
            raise CrumpleError(f"{kit.__name__}.{name} must be a tuple. With one item, it needs a comma.")
    return kit


def in_running_order(kits: Iterable[type[Kit]]) -> list[type[Kit]]:
    """Providers before the kits that need them, then by id. Install order plays no part."""
    waiting = sorted(kits, key=lambda kit: kit.id)
    ordered = []
    while waiting:
        for kit in waiting:
            needs = {*kit.requires, *kit.after}
            if all(other is kit or needs.isdisjoint(capabilities(other)) for other in waiting):
                break
        else:
            raise CrumpleError(
                f"These kits wait for each other in a circle: {', '.join(k.id for k in waiting)}."
            )
        waiting.remove(kit)
        ordered.append(kit)
    return ordered
