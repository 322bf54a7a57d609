"""From a file's bytes to its values, however it was saved. Nothing here knows of Django."""
