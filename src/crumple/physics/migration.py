"""Reads the contact history of a save of format 1."""

from collections.abc import Mapping
from typing import Any

from crumple.core.schema import adapter
from crumple.core.symbols import symbol
from crumple.physics.contacts import Contact, Contacts


def migrate_contacts(old: Mapping[str, Any], contacts: Contacts) -> None:
    history = old.get("contacts", {})
    for contact in adapter(list[Contact]).validate_python(history.get("recorded", [])):
        contacts.add_one_side(contact)
    for entity, other in history.get("consumed", ()):
        row = contacts.consumed.add()
        row.entity, row.other = symbol(entity), symbol(other)
