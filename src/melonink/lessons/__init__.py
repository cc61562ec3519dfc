"""Small experiments: a few runs that differ in one thing, and why their curves part.

A new lesson is one more TOML file in `catalog/`. The studio lists it, and the tests check its claims.
"""

from melonink.lessons.lesson import Lesson, catalog
from melonink.lessons.race import race

__all__ = ["Lesson", "catalog", "race"]
