"""Choosing several creatures in a dialog."""
