"""What a paper says about itself: title, authors, abstract, keywords and imprint."""
