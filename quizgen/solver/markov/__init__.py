"""Exact inference on Markov chains with finitely many states."""
