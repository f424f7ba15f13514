"""Setting up zones, and putting creatures in them."""
