"""What people take out of the catalogue: exports, linked texts and the citation graph."""
