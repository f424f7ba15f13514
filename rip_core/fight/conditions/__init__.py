"""Conditions, circumstances and counters: setting them, their effects and their end."""
