"""What games that are played in a town share: its content, stores, events and views."""
