"""From the text of a reference to its fields."""
