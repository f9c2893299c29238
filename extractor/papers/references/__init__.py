"""The reference list, its entries, and the anchors that cite them."""
