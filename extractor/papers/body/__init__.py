"""The body of a paper: its headings and sections."""
