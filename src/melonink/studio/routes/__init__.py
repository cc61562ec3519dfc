"""What the page can ask for. Each module here has a `router`, which the app serves under /api."""
