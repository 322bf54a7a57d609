"""Works out what each column of a table holds, from its heading and its cells."""
