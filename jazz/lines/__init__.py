"""The `lines` tasks: four bars of a solo, and four real phrases of which one came next."""
