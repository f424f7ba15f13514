"""How a creature is shown: at a glance, or on its card."""
