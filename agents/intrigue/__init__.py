"""The built-in players of intrigue: one that reads, its handicapped cousins, and those that don't."""
