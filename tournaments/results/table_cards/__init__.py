"""The cards that the tables of a team match keep, which add up to the match's score.

A card's lines are not results. They become the match's results, one for each game or paper total, when the match is
given a score that they fit within. That happens in `results.entry.save_result`, however the score was given.
"""
