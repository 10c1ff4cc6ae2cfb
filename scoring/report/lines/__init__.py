"""The report for lines."""
