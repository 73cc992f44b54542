"""The game server. `live` runs the game, `room` and `client` serve it, and `web` and `tcp` are transports.

Only `web`, `guards` and `runner` know about HTTP and WebSocket.
"""
