"""Front ends: the command line, servers, players and tools that drive a world."""
