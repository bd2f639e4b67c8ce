"""Hierarchies from the files that people have."""
