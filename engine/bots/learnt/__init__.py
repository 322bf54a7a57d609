"""Small neural networks, trained by self-play, that rate a seat's calls, discards and cards in plain All Fours.

`knowledge` sums up a seat's view, `features` turns that into numbers, and `network` rates each choice from them.
`scripts/self_play` trains the networks. It runs `knowledge` and `features` on numpy arrays of many hands at once, which
is why they use arithmetic in place of `if`: multiplying a set of cards by a truth value keeps it or empties it.
"""
