"""Servers and sample data that tests share."""
