"""This package builds the sample club that `allfours serve --demo` shows."""
