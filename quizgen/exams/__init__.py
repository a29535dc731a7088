"""Rosters, the assignment of variants to students, and the issue record."""
