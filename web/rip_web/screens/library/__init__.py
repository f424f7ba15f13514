"""The Library screen: the GM's own creatures and gear, and the bestiary."""
