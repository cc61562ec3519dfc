"""Pictures of ink.

To a digit in MNIST's `form`: `decode` opens a picture, and `normalize` leads through the rest.
Shared with the photo reader: `paper`, `marks` and `rules` tell ink from what it is written on.
For training: `augment` distorts digits, `styles` adds more, and `clutter` makes what is no digit.
"""
