"""Exact inference over finitely many possible worlds."""
