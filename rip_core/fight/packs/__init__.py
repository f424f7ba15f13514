"""Things in packs: counting, moving and using them, spoils, and food on the road."""
