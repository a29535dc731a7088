"""The solver, which is the second route to every key. It uses none of the formulas that it is there to check."""
