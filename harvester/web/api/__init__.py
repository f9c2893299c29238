"""The JSON API. It only reads."""
