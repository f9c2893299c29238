"""What the pages of a site hold for a crawl: links and their promise, sitemaps, directives."""
