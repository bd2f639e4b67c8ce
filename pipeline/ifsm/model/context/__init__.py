"""Words in context: which combinations are plausible, and which senses are meant."""
