"""Records as rows: for each episode, each turn or each chat."""
