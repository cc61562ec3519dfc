"""Any picture that a user can hand over, as one kind of array."""

import io
import math
import os
import threading
import warnings
from contextlib import nullcontext, suppress
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from melonink.errors import InputError
from melonink.ink.form import Picture
from melonink.limits import MAX_PIXELS

PictureSource: TypeAlias = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | NDArray[Any]

# Pillow knows many more formats, and hands some of them to other programs.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_CHANNELS = ((), (2,), (3,), (4,))  # gray or color, with or without transparency
_HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")
_HUGE = 25_000_000  # pixels; decoding more on every core at once could fill the memory
_ONE_AT_A_TIME = threading.Lock()

# Pillow warns of odd metadata, and of sizes below our own limit. `catch_warnings` is not safe with threads.
warnings.filterwarnings("ignore", module=r"PIL\.", append=True)


def open_picture(source: PictureSource, name: str = "The picture") -> Picture:
    """Decode a path, a file or its bytes, a PIL image or an array. Errors call all but a path `name`."""
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:  # noqa: PTH123
            return _from_file(file, os.fspath(source))
    if isinstance(source, bytes):
        return _from_file(io.BytesIO(source), name)
    if hasattr(source, "read"):
        return _from_file(io.BytesIO(source.read()), name)
    if isinstance(source, Image.Image):
        return _from_image(source, name)
    return _from_array(np.asarray(source), name)


def _from_file(file: IO[bytes], name: str) -> Picture:
    formats = _heic_format(name) if file.read(12)[4:].startswith(_HEIC_BRANDS) else _FORMATS
    try:
        image = Image.open(file, formats=formats)
        with _ONE_AT_A_TIME if image.width * image.height > _HUGE else nullcontext():
            return _from_image(image, name)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise _too_large(name) from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is not a picture that can be read; save it as PNG or JPEG.") from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        raise InputError(f"{name} is damaged or cut short; save or copy it again.") from error


def _heic_format(name: str) -> tuple[str]:
    with suppress(ImportError):
        import pillow_heif

        pillow_heif.register_heif_opener()
        return ("HEIF",)
    raise InputError(f"{name} is a HEIC photo; run `pip install pillow-heif`, or save it as JPEG.")


def _too_large(name: str) -> InputError:
    return InputError(f"{name} has more than {MAX_PIXELS:,} pixels; scale it down.")


def _from_image(image: Image.Image, name: str) -> Picture:
    if image.width * image.height > MAX_PIXELS:
        raise _too_large(name)
    if image.getexif().get(0x0112, 1) != 1:  # the orientation; an upright photo is spared a copy
        image = ImageOps.exif_transpose(image)
    if Image.getmodetype(image.mode) == "L" and not image.mode.startswith("I"):  # `convert` clips the others
        mode = "L" if image.mode in ("1", "L") else "RGB"
        mode = "RGBA" if image.has_transparency_data else mode
        image = image if image.mode == mode else image.convert(mode)
    return _from_array(np.asarray(_on_paper(image) if image.mode == "RGBA" else image), name)


def _from_array(array: NDArray[Any], name: str) -> Picture:
    shape = array.shape
    if array.shape[2:] not in _CHANNELS:
        array = array.squeeze()
    if array.ndim == 3 and len(array) == 3 and array.shape[2] > 4:  # channels first, as PyTorch has them
        array = np.moveaxis(array, 0, 2)
    if array.ndim == 1 and math.isqrt(array.size) ** 2 == array.size:  # a row of a table
        array = array.reshape(2 * (math.isqrt(array.size),))
    if array.dtype.kind not in "buif" or array.ndim < 2 or array.shape[2:] not in _CHANNELS:
        raise InputError(
            f"{name} is an array of {array.dtype} with shape {shape}; "
            "pass numbers shaped (height, width) or (height, width, channels)."
        )
    if array.size == 0:
        raise InputError(f"{name} has no pixels; pass a picture of at least one.")
    if array.shape[0] * array.shape[1] > MAX_PIXELS:
        raise _too_large(name)
    picture = _to_bytes(array, name)
    return _from_image(Image.fromarray(picture), name) if picture.shape[2:] in ((2,), (4,)) else picture


def _to_bytes(array: NDArray[Any], name: str) -> Picture:
    """Values in 0..1 are scaled, those in 0..255 kept, and any other range is stretched to fit."""
    if array.dtype == np.uint8 and array.max() > 1:
        return array
    low, high = float(array.min()), float(array.max())
    if not math.isfinite(high - low):
        raise InputError(f"{name} has pixels that are not finite numbers; replace them.")
    low = min(low, 0)
    span = 1 if high - low <= 1 else high - low if low < 0 else max(high, 255)
    return np.asarray(np.rint((array - np.float32(low)) * np.float32(255 / span)), np.uint8)


def _on_paper(image: Image.Image) -> Image.Image:
    """Fill what is transparent with a paper on which the ink shows, whatever its color."""
    alpha = image.getchannel("A")
    if alpha.getextrema() == (255, 255):
        return image.convert("RGB")
    shown = np.array(image.convert("L").histogram(alpha))
    tones = np.flatnonzero(shown)
    usual = int(np.searchsorted(shown.cumsum(), shown.sum() / 2))
    brings_own_paper = shown.sum() > image.width * image.height / 2 and np.ptp(tones) > 64
    paper = usual if brings_own_paper else 255 * (usual < 128)
    sheet = Image.new("RGB", image.size, (paper, paper, paper))
    sheet.paste(image, mask=alpha)
    return sheet
