"""The egg for Scrapyd. It only names the settings: harvester itself is installed on the server."""

from setuptools import setup

setup(
    name="harvester-jobs", packages=[], entry_points={"scrapy": ["settings = harvester.settings"]}
)
