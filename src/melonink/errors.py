"""The errors that users are meant to read."""


class InputError(ValueError):
    """Input that cannot be used. The message is one sentence: the file, the place and the remedy."""


class DivergedError(InputError):
    """Training ran away: to infinity, or to where the network only guesses."""
