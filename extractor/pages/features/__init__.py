"""From the lines of a page to a table of numbers."""
