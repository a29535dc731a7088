"""LaTeX, MathML and declared symbols."""
