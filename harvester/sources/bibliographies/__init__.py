"""BibTeX, RIS and other files that a user brings."""
