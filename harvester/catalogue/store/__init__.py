"""The database, and writing to it what was found and what was sent."""
