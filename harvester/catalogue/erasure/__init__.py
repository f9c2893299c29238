"""Removing from the catalogue what an exclusion covers."""
