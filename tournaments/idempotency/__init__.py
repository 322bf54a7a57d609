"""Makes a POST that arrives twice take effect once."""
