"""One creature's screen, and the dialogs that edit it, harm it or set its state."""
