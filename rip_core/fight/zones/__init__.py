"""Distance: the line of zones, moving along it, and what is within reach."""
