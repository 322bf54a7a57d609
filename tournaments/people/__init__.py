"""One player across everything that they have done: their record, their details, and their rights over both."""
