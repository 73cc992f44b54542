"""The HUD, drawn over the 3D view during play."""
