"""A module for each group of requests. The app serves each one's `router` under /api."""
