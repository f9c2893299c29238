"""Reading and writing web archives."""
