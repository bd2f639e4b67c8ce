"""What a run leaves for queries."""
