"""Publication lists and embedded metadata in web pages."""
