"""What happens around each request of a live crawl. `harvester.settings` gives the order."""
