"""How a corpus uses its words: sketches, concordances, and two corpora compared."""
