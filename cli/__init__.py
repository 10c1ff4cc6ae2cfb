"""The `middleham` command: a thin module for each subcommand."""
