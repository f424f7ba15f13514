"""Heroes: picking ready ones, giving and spending points, and printing their sheets."""
