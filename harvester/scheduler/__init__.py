"""Which request of a live crawl comes next, and what is done for good."""
