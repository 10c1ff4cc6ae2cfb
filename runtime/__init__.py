"""What a running server keeps: players, live and unfinished episodes, notes and limits."""
