"""The trained tagger: a two-layer bidirectional LSTM under a linear-chain CRF, in NumPy."""
