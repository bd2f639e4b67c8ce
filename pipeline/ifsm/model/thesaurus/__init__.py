"""Typed relations between terms, the decisions of a person, and the exports."""
