"""The rules of RIP and the WikiRPS damage models."""
