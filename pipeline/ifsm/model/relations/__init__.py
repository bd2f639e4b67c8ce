"""Which terms are synonyms, kinds, siblings or opposites of each other, and the evidence."""
