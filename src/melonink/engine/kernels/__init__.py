"""How each layer, loss and optimizer is computed.

A layer's file holds a record of its buffers, its operations forward and backward, and the function that
adds them to a `plan`. Most of the arithmetic happens in `products`. docs/engine.md is the guided tour.
"""
