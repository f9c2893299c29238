"""The steps that every item takes: papers, citations, route, archive, store."""
