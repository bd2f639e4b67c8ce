"""A tree or DAG as integer arrays."""
