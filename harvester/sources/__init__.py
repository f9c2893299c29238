"""Where records come from, other than a live crawl."""
