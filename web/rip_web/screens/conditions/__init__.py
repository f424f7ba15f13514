"""The dialogs that set conditions and circumstances."""
