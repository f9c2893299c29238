"""Live crawling: what to fetch next, how to fetch it politely and safely, and what to remember."""
