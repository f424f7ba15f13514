"""How packs and spoils are shown."""
