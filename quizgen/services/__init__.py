"""The workflows behind the commands and the Python API. Each takes plain arguments and returns a typed result."""
