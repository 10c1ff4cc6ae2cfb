"""Conversation by acts, for any rule set: their exact typed forms, and what is done with a judge's readings."""
