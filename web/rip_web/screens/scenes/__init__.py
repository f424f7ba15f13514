"""A campaign's scenes: each as it is prepared, and the one on the table with its tests."""
