"""Training of the reference tagger: `python -m training.citations DATA_FOLDER`."""
