"""Replay, rubrics, failure modes, statistics and reports."""
