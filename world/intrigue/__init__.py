"""The intrigue rules: people who remember, in plots that only a listener can follow."""
