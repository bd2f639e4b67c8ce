"""Words and concepts: their sources, their one builder, and what a typed text means."""
