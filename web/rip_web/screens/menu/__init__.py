"""The main menu, and the list of keyboard shortcuts."""
