"""Builds the course site: a Markdown extension, its blocks, and the files that the pages load."""
