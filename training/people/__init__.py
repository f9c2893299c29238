"""Fitting the ownership of lists, and measuring how well persons are told apart."""
