"""Looking at a model: its score, its mistakes, the labels in doubt, and what goes on inside it."""
