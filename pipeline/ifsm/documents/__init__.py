"""Comparing and searching texts: by words and the encoder, or as bags of WordNet concepts."""
