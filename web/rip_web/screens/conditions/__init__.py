"""The dialogs that set conditions, circumstances and counters."""
