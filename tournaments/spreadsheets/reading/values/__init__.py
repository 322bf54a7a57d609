"""Parses single cells: numbers, names, dates, scores, rounds and marks such as "bye"."""
