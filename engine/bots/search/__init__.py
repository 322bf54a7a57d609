"""The search weighs a seat's choices by guessing the hidden cards many times and playing each guess to the end.

`race` runs it. `sampling` guesses the cards from `clues`, `lookahead` tries each choice on a guess, and `playout` plays
the rest of the hand by each seat's `tactics`. A "plain" card is any card that is not a trump.
"""
