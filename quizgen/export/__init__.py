"""Outputs other than the site: PDFs and LMS question banks."""
