"""Helpers that tests of several subjects, and the benchmarks, share."""
