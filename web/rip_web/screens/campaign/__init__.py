"""A campaign's prepared fights, journal and roster."""
