"""Runs an event in a hall: the desk, the table queue, private links, the scorepad, the big screen and printing."""
