"""The pages for running an event in a hall, and those that a private link opens."""
