"""One network type for evolved and hand-designed topologies."""
