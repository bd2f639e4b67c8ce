"""Comparing and searching collections of a hierarchy's nodes."""
