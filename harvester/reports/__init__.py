"""What people take out of the catalogue: exports, reports, letters and linked texts."""
