"""What a document says: the entries of a publication list, or the parts of a paper."""
