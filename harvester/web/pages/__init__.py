"""The routes that answer with pages. They read the request, ask the catalogue and render."""
