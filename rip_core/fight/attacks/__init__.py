"""Attacks and powers: planned in `planning`, rolled in `exchange`, applied in `resolving`."""
