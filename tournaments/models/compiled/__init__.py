"""Statements whose SQL is written once, for the few that run at every move and heartbeat.

Django takes several times longer to write a small query than the database takes to answer it. These are still declared
with the ORM and give model instances, so they follow the schema. They lean on the insides of Django's compiler, and
tests/record/test_compiled.py holds them to what the ORM itself would do.
"""

from tournaments.models.compiled.reading import Query, Routine
from tournaments.models.compiled.writing import Part, Revised, save

__all__ = ["Part", "Query", "Revised", "Routine", "save"]
