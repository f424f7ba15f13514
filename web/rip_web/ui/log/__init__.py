"""How results and log entries are shown."""
