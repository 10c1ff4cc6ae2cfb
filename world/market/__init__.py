"""Market Day: four traders, private values, and promises that can be broken."""
