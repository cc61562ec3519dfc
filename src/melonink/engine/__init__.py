"""Arrays in, arrays out: layers, losses, optimizers and the step loop."""
