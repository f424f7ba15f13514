"""The start screen, where campaigns and encounters are made, opened and deleted."""
