"""The messages between a Crumple server and its clients, both browsers and game engines."""
