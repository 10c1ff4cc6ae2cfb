"""What the first release made, and the tests that hold the project to it."""
