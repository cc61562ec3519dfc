"""`python -m melonink`, for when the `melonink` script is not on the PATH."""

from melonink.cli import main

if __name__ == "__main__":
    main()
