"""Conditions and circumstances: setting them, their effects and their end."""
