"""Replacements for commands of the `scrapy` executable."""
