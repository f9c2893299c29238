"""Harvesting from web archives, on this machine's cores or on a cluster."""
