"""From the lines of a page to the entries of its lists."""
