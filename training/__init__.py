"""Scripts that rebuild the models that harvester ships."""
