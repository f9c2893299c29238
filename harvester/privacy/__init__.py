"""Forgetting a person, a page or a site."""
