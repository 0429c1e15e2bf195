"""Real servers and stand-ins, on loopback."""
