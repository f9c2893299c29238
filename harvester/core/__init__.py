"""What every other part needs: configuration, captures, items, stages, files and workers."""
