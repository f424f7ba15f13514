"""How creatures and gear are summarised, and how the bestiary is filtered."""
