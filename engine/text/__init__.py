"""Puts the game into words for people: commentary on events, prompts for decisions, and the rulebook."""
