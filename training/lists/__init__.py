"""Fits the network that finds the entries of publication lists."""
