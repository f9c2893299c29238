"""What pages say about publications in machine-readable form."""
