"""The document tree that every output renders."""
