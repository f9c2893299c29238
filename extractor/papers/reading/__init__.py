"""Each format's bytes to a `Document`."""
