"""Screens that capture input: the menu, the result, the garage and engineering."""
