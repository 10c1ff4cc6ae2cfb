"""Real parts for tests to run against: servers, sockets and a model stub on loopback."""
