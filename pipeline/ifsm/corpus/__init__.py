"""From files to parsed sentences, and from those to triples and relations."""
