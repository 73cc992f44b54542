"""Registration of `interaction.use`."""

from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.kits.play.actions import Action, Actions
from crumple.kits.play.interaction.contract import Offerer, PromptChanged, Usable, Used, UseHook
from crumple.kits.play.interaction.service import COMPONENT, Interactions
from crumple.kits.world.spawn import Component

_REFRESH_S = 0.1


class InteractionKit(Kit):
    """The prompt to use what is near."""

    id = "interaction.use"
    requires = ("game.engine", "physics.bodies", "spawn.entities", "input.actions")
    events = (PromptChanged, Used)
    hooks = (UseHook,)

    def wire(self) -> None:
        ctx = self.ctx
        self._actions, self._refresh_ticks = ctx.service(Actions), max(1, ctx.ticks(_REFRESH_S))
        service = self._interactions = ctx.provide(Interactions(ctx))
        ctx.contribute(
            Action, Action("interaction.use", "button", "Use what the prompt offers", service.press)
        )
        ctx.contribute(Component, Component(COMPONENT, Usable, service.make_usable))
        ctx.contribute(Offerer, Offerer(COMPONENT, service.usables, service.spend))
        ctx.variable("interaction.prompt", service.label, "What the player can use, or none", per_entity=True)
        ctx.each_tick(Phase.RULES, self.show_prompts)

    def start(self) -> None:
        for entity in self.ctx.entities.matching():
            if (data := self.ctx.entities[entity].components.get(COMPONENT)) is not None:
                self._interactions.make_usable(entity, Usable.model_validate(data))

    def show_prompts(self) -> None:
        if (self.ctx.tick - 1) % self._refresh_ticks == 0:
            for player in self._actions.players():
                self._interactions.show(player)

    def forget(self, entity: str) -> None:
        self._interactions.forget(entity)
