"""An encounter and its creatures as records, and the board that rules change."""
