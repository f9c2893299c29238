"""Whole papers: header, sections and references."""
