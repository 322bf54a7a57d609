"""Parses an uploaded file into rows of values, without Django. The entry point is `table_reader.read_table`."""
