"""An encounter and its creatures as records, and the scene that rules change."""
