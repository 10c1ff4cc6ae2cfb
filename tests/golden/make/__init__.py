"""Makes the golden material. All but `__main__` runs in the release, and may import its internals."""
