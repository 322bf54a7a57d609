"""The search in games that score counters, such as Don and Pedro, where a few cards carry all the points.

It has the same parts as `engine.bots.search`, whose `race` runs it: `sampling` guesses the hidden cards from `clues`,
`lookahead` tries each choice on a guess, and `playout` plays the rest of the hand by `tactics`.
"""
