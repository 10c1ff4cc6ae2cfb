"""Conversation by acts, for any rule set: their exact forms, and what is done with a judge's readings."""
