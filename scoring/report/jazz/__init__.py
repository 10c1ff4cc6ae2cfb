"""The section of a report that jazz's profile names: agents beside the baselines, task by task."""
