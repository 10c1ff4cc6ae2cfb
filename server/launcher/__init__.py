"""The launcher: the process that starts, watches and stops the Portal and the Server."""
