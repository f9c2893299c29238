"""The steps that every item takes: route, citations, full text, store."""
