"""The steps that every item takes: full text, citations, route, record, store."""
