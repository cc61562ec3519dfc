"""One module for each file format. A format yields stored values; it does not interpret or normalize them."""
