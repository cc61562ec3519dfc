"""A handwritten-digit laboratory."""
