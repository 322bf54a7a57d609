"""Template tags that let any page show links to live tables."""
