"""Texts as bags of WordNet concepts, compared by the measures between collections."""
