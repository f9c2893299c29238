"""Sightings, works, items and decisions. The only package that holds SQL."""
