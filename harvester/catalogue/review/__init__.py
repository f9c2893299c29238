"""Reviewers, and what they decide."""
