"""Today's deals and a club's weekly deals: duplicates against bots that come round by themselves."""
