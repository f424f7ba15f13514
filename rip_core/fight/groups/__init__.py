"""Mobs in play: membership, morale, and reporting their members' events in one sentence."""
