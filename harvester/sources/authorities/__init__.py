"""Completing works from Crossref, DataCite and OpenAlex."""

from harvester.sources.authorities.enrichment import Finding, Outcome, enrich_works

__all__ = ["Finding", "Outcome", "enrich_works"]
