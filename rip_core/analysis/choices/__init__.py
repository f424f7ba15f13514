"""How the tactics choose a move, a weapon or a spell, by what each is worth."""
