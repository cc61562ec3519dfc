"""One step of backpropagation with every number kept, for the Explain view and `melonink explain`.

`subject` puts a model and a picture into the book's form, `step` takes the step on `textbook`, `chain` takes
single weights' gradients apart, and `stages` writes it all down as the book's equations.
"""

from melonink.explain.stages import account
from melonink.explain.step import Path, Step, repeat, take_step
from melonink.explain.subject import book_model, example, fits, inputs_of, unsure_digits, weights_of

__all__ = [
    "Path",
    "Step",
    "account",
    "book_model",
    "example",
    "fits",
    "inputs_of",
    "repeat",
    "take_step",
    "unsure_digits",
    "weights_of",
]
