"""Scores typed responses against an issue record, and renders the marks and the report."""
