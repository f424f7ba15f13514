"""Whose turn it is, what uses a turn up, and the clock."""
