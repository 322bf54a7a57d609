"""The record: clubs, players, competitions, results and ratings."""
