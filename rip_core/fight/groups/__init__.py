"""Who belongs to a mob, its morale, and saying once what happens to it."""
