"""Harvesting a repository over OAI-PMH."""

from harvester.sources.oai.harvest import Harvest, Source, Tally, harvest_repository

__all__ = ["Harvest", "Source", "Tally", "harvest_repository"]
