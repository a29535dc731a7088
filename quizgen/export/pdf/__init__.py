"""PDF output: exam papers, answer keys, solutions and worksheets."""
