"""Carries a bag over from a player who leaves the world to the one who replaces them."""

from collections.abc import Mapping

from crumple.kits.play.inventory import Inventory
from crumple.world import World


def read_bag(world: World, player: str) -> dict[str, int] | None:
    """None where there are no bags, or the player has gone."""
    if not world.has_service(Inventory) or player not in world.entities(kind="player"):
        return None
    return world.service(Inventory).items(player)


def restore_bag(world: World, player: str, bag: Mapping[str, int] | None) -> None:
    """It replaces the items that every new player starts with."""
    if bag is None or (held := read_bag(world, player)) is None or held == bag:
        return
    world.service(Inventory).take_all(held, player)
    for item, count in bag.items():
        world.service(Inventory).give(item, count, player)
