"""A campaign's journal and roster, and the end of an evening."""
