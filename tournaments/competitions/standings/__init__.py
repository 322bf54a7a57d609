"""Tables, places, ties and honours, worked out from matches. Tie-breaks are in `pairing.ranking.tie_breaks`."""
