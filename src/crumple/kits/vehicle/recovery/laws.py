"""Each type's `RecoveryLaw` as rows and one `Call`, whether it is a kernel or plain Python."""

from collections.abc import Mapping

from crumple.core import columns, lists
from crumple.core.binding import Call
from crumple.core.kit import KitView
from crumple.core.pool import Pool
from crumple.core.symbols import symbol, word_of
from crumple.kits.vehicle.components import Fault
from crumple.kits.vehicle.core import ControlSource, Drive, Ticket, label
from crumple.kits.vehicle.recovery.contract import RecoverySettings
from crumple.kits.vehicle.recovery.extension import CompiledLaw, Reaction, RecoveryLaw, exit_code
from crumple.kits.vehicle.recovery.rows import ActiveReaction, LawStage, MemoryEntry, RecoveryView


class Laws:
    def __init__(
        self, kit: KitView[RecoverySettings], view: RecoveryView, memories: Pool[MemoryEntry]
    ) -> None:
        self._kit, self._view, self._memories = kit, view, memories
        self._drive, self._contributed = kit.ctx.service(Drive), kit.ctx.contributions(RecoveryLaw)
        self._bound: list[RecoveryLaw] = []
        self._calls: list[Call] = []

    def bind(self) -> None:
        """Fill the view's laws and manoeuvres, if other laws are installed than last time."""
        if self._bound == self._contributed:
            return
        view, laws = self._view, {law.type_name: law for law in reversed(self._contributed)}
        view.laws.clear()
        view.manoeuvres.clear()
        self._calls = [self._call_for(law) for law in laws.values()]
        for law, call in zip(laws.values(), self._calls, strict=True):
            call.link()
            row = view.laws.add()
            row.type, row.handle = symbol(law.type_name), call.handle
            for name, manoeuvre in law.manoeuvres.items():
                entry = view.manoeuvres.add()
                entry.type, entry.name = row.type, symbol(name)
                entry.source, entry.commands = ControlSource[manoeuvre.source.upper()], manoeuvre.commands
        self._bound = list(self._contributed)

    def is_compiled(self, type_name: str) -> bool:
        return isinstance(next((law for law in self._bound if law.type_name == type_name), None), CompiledLaw)

    def store_memory(self, row: int, source: int, memory: Mapping[str, float]) -> None:
        nodes, owner = self._memories, self._view.rows[row].memories
        for entry in nodes.linked_from(owner.first):
            if entry.source == source:
                lists.remove(nodes, owner, entry.index)
        for key, value in memory.items():
            entry = lists.append(nodes, owner)
            entry.source, entry.key, entry.value = source, symbol(key), value

    def _call_for(self, law: RecoveryLaw) -> Call:
        if isinstance(law, CompiledLaw):
            return Call(law.kernel, self._view, *law.tables)
        stages = {LawStage.REFLEX: self._reflex, LawStage.BEGIN: self._begin, LawStage.STEP: self._step}
        return Call(lambda stage: stages[stage](law))

    def _reflex(self, law: RecoveryLaw) -> int:
        return symbol(law.reflex(columns.reader(Fault)(self._view.fault, 0)))

    def _begin(self, law: RecoveryLaw) -> int:
        call = self._view.call
        row, source, reaction = call.row, call.draft.source, _reaction_of(call.draft, self._kit.ctx.tick)
        begins = law.manoeuvres[reaction.name].begin(word_of(self._view.rows[row].id), reaction, call.dice)
        if begins:
            self.store_memory(row, source, reaction.memory)
        return bool(begins)

    def _step(self, law: RecoveryLaw) -> int:
        view = self._view
        row, seconds, node = view.call.row, view.call.seconds, view.reactions[view.call.reaction]
        entity, source, reaction = (
            word_of(view.rows[row].id),
            node.source,
            _reaction_of(node, node.started_tick),
        )
        entries = self._memories.linked_from(view.rows[row].memories.first)
        memory = {word_of(entry.key): entry.value for entry in entries if entry.source == source}
        reaction.memory.update(memory)
        if node.commands:
            name = label(ControlSource(source))
            reaction.ticket = Ticket(
                entity=entity, source=name, serial=node.serial, goal_version=node.goal_version
            )
        manoeuvre, settings = law.manoeuvres[reaction.name], self._kit.settings
        if ending := manoeuvre.exit(entity, reaction, seconds):
            return exit_code(*ending)
        if seconds >= manoeuvre.limit_s(settings):
            return exit_code(*manoeuvre.at_limit(entity, reaction))
        if reaction.ticket is not None:
            wanted = manoeuvre.command(entity, reaction, seconds, settings)
            self._drive.drive(entity, ticket=reaction.ticket, **wanted)
        if reaction.memory != memory:
            self.store_memory(row, source, reaction.memory)
        return 0


def _reaction_of(node: ActiveReaction, started_tick: int) -> Reaction:
    return Reaction(word_of(node.name), word_of(node.detail), node.strength, started_tick)
