"""What surrounds a harvest: its beginning and end, interrupts, and Scrapy's feeds."""
