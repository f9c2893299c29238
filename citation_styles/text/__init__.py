"""Folding, dates, identifiers and word lists: one home each, for all three packages."""
