"""Records when the site was down, so that nobody loses by a deadline that they could not meet."""
