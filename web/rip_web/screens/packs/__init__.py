"""The Packs screen, and the dialogs that add, give and use things."""
