"""Reading works: selections, listings, search, similarity and links."""
