"""WordNet, compiled once through NLTK into arrays."""
