"""Scoring and ranking tables: tie-breaks, scoring schemes, promotion and points races."""
