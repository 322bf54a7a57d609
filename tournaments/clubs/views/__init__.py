"""The pages for running a club."""
