"""Text with interpolated expressions, compiled once and filled for each variant."""
