"""Spells: who knows them, what they cost, and what they do."""
