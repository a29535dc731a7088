"""The quiz file."""
