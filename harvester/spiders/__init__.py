"""Spiders only obtain captures; what a capture means is decided in `harvester.core.stages`."""
