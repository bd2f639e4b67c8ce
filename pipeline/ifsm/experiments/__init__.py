"""Gold data, metrics, grids of runs and their report."""
