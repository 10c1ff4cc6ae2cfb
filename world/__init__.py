"""The rules and the content of the town, in plain Python and TOML."""
