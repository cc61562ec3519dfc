"""A photo to lines, numbers and boxes, given a function that scores crops. Start at `pipeline.read`."""
