"""The desktop player. It is one viewer of a `LocalClient`, in the same process, and holds no game rules.

`client` steps the session, `controls` maps input, `camera` follows the action, `hud` and `screens` are
drawn on a `canvas`, and `player` updates them all once a frame.
"""
