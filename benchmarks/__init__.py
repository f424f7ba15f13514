"""Measurements of the built site and the rules. `make bench` runs them all."""
