"""The steps of a hand: dealing, making trumps and playing tricks, and which actions are legal in each."""
