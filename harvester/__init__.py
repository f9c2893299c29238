"""Everything that touches the world: crawling, archives, the catalogue, delivery and review."""

__version__ = "0.1.0"
