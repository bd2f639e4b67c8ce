"""Third-party data: what the user already has, or else a download into the cache."""
