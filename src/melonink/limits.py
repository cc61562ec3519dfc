"""The largest input that melonink accepts. Each limit is far above real use; docs/limits.md explains them."""

MAX_PIXELS = 150_000_000
"""Pixels in one picture. A 100-megapixel photo is real."""

MAX_UNPACKED_BYTES = 4_000_000_000
"""Bytes in one data file or archive once unpacked. EMNIST's 800,000 images as CSV take 1.6 GB."""

MAX_FILE_IN_MEMORY = 500_000_000
"""Bytes in a file that must be read whole: a picture, or an archive inside another."""

MAX_IMAGES = 2_000_000
"""Pictures in one data set, and files in one folder or archive."""

MAX_LINE_LENGTH = 2_000_000
"""Characters in one line of a table: a 256×256 picture with 25 characters a pixel fits."""

MAX_CLASSES = 10_000
"""Different labels in one data set. The common Chinese characters are 3,755."""

MAX_LABEL_LENGTH = 80
"""Bytes of UTF-8 in a label or name that becomes a file name."""

MAX_REQUEST_BYTES = 256_000_000
"""Bytes in one request to the studio."""

MAX_DROPPED_FILES = 100_000
"""Files dropped on the studio at once. MNIST as a folder of pictures has 70,000."""

MAX_IMPORTED_DRAWINGS = 20_000
"""Pictures added to the studio's gallery at once. Training takes larger sets as they are."""

MAX_LAYERS = 100
"""Layers in one network."""

MAX_PARAMETERS = 25_000_000
"""Weights and biases in one network. Training holds about nine copies of them, which then fit in 2 GB."""

MAX_ACTIVATIONS = 20_000_000
"""Values that one example gives rise to in all the layers of a network."""

MAX_EXPLAIN_RATE = 1000
"""The learning rate of an explained step: far past any use, yet every number stays finite."""

MAX_EXPLAIN_STEPS = 500
"""Steps applied to one example in the Explain view, which takes them anew for every answer."""
