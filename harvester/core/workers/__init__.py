"""Processes that do the reading, and can be killed when they overrun."""
