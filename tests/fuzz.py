"""Fuzz one of the parsers that we wrote. This is not part of the test suite.

    pip install atheris
    python tests/fuzz.py idx|table|layers|model [SECONDS]

A parser may accept its input or raise InputError. Anything else, a warning included, is a finding: it is
printed with its input, once for each place that raises. Turn it into a test.
"""

import functools
import io
import json
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import atheris
import numpy as np
import safetensors.numpy

SOURCE = Path(__file__).parents[1] / "src"
# Numba cannot compile a function that Atheris has instrumented.
COMPILED = [
    ".".join(path.relative_to(SOURCE).with_suffix("").parts)
    for path in (*SOURCE.glob("melonink/engine/**/*.py"), *SOURCE.glob("melonink/ink/*.py"))
    if path.stem not in ("layers", "architecture")
]

with atheris.instrument_imports(include=["melonink"], exclude=COMPILED):
    from melonink import data, train
    from melonink.data.formats import idx
    from melonink.engine.architecture import Architecture
    from melonink.engine.layers import format_layers, parse_layers
    from melonink.engine.network import Network
    from melonink.errors import InputError
    from melonink.model import Model

RNG = np.random.default_rng(0)
PICTURES = (RNG.integers(0, 256, (3, 4, 4)) * (RNG.random((3, 4, 4)) < 0.4)).astype(np.uint8)
SPEC = "conv:2:3:same batchnorm relu pool:7 dropout:0.2 dense:3 tanh"
NETWORK = Network.random(Architecture((28, 28), parse_layers(SPEC), 2), RNG)


def check_data(*paths):
    dataset = data.load(*paths)
    assert dataset.images.shape == (len(dataset.sources), 28, 28)
    assert len(dataset.label_names) == len(dataset) > 0


def idx_seeds():
    for pictures in (PICTURES, PICTURES.reshape(3, 16), np.stack(3 * [PICTURES], axis=-1)):
        idx.write(pictures, stream := io.BytesIO())
        stream.write(b"LABELS")
        idx.write(np.arange(3, dtype=np.uint8), stream)
        yield stream.getvalue()
    yield b"\0\0\x0d\x03\0\0\0\x01\0\0\0\x04\0\0\0\x04" + PICTURES[0].astype(">f4").tobytes()


def idx_check(content, folder):
    pictures, _, labels = content.partition(b"LABELS")
    (folder / "images.idx").write_bytes(pictures)
    (folder / "labels.idx").write_bytes(labels)
    check_data(folder)


def table_seeds():
    rows = [",".join(map(str, picture.ravel())) for picture in PICTURES]
    names = ",".join(f"p{at}" for at in range(16))
    yield rows[0].encode()
    yield "\n".join(f"{at},{row}" for at, row in enumerate(rows)).encode()
    yield "\r\n".join(
        ["title", f",{names},label", *(f'{at},{row},"a"' for at, row in enumerate(rows))]
    ).encode()
    yield "\n".join(f"{row},0,1,0".replace(",", ",5;") for row in rows).encode("utf-16")
    yield "\n".join([f"{names},y_a,y_b", *(f"{row},0,1" for row in rows)]).replace(",", " ").encode()
    yield b"0110\n1001\n1001\n0110"
    yield b",label\n0,7\n1,2"


def table_check(content, folder):
    (folder / "labelled.csv").write_bytes(content)
    check_data(folder / "labelled.csv")


def layers_seeds():
    yield SPEC.encode()
    yield "conv:16:5:valid, pool，dense：64 sigmoid dropout:1e-3".encode()


def layers_check(content, _):
    layers = parse_layers(content.decode(errors="surrogateescape"))
    assert parse_layers(format_layers(layers)) == layers
    architecture = Architecture((28, 28), layers, 10)
    if architecture.multiply_adds < 1_000_000:
        assert Network.random(architecture, RNG).predict_proba(np.ones((1, 28, 28))).shape == (1, 10)


@functools.cache
def sound_metadata():
    trained = train(data.mnist("test").take(slice(40)), preset="mlp", epochs=2, validation=0.5)
    content = Model(NETWORK, ("0", "1"), history=trained.history).to_bytes()
    return json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])["__metadata__"]["melonink"]


def entries(node):
    """Each list or dictionary inside `node`, with each of its keys."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from entries(node[key])


def any_value(choices):
    makers = (
        lambda: choices.PickValueInList([None, True, False, 0, -1, 10**400, "", "\ud800", {}, []]),
        lambda: choices.ConsumeIntInRange(-2, 800),
        lambda: choices.ConsumeInt(9),
        choices.ConsumeFloat,
        lambda: choices.ConsumeUnicode(choices.ConsumeIntInRange(0, 40)),
        lambda: " ".join(
            choices.PickValueInList(SPEC.split()) for _ in range(choices.ConsumeIntInRange(0, 8))
        ),
        lambda: [any_value(choices) for _ in range(choices.ConsumeIntInRange(0, 3))],
    )
    return choices.PickValueInList(list(makers))()


def model_seeds():
    sound_metadata()
    yield bytes(range(64))


def model_check(content, _):
    """Changed bytes are seldom JSON, so the input chooses entries to replace or remove."""
    description, choices = json.loads(sound_metadata()), atheris.FuzzedDataProvider(content)
    for _ in range(choices.ConsumeIntInRange(1, 3)):
        node, key = choices.PickValueInList(list(entries(description)))
        node[key] = any_value(choices)
        if choices.ConsumeIntInRange(0, 9) == 9:
            del node[key]
    file = safetensors.numpy.save(NETWORK.tensors, {"melonink": json.dumps(description)})
    model = Model.from_bytes(file)
    assert Model.from_bytes(model.to_bytes()).classes == model.classes
    assert repr(model) and model._repr_html_()
    model.recognize_prepared(np.eye(28, dtype=np.uint8)[np.newaxis])


def main(target, seconds="600"):
    folder = Path(tempfile.mkdtemp(prefix="melonink-fuzz-"))
    for name in ("corpus", "input"):
        (folder / name).mkdir()
    for number, seed in enumerate(globals()[f"{target}_seeds"]()):
        (folder / "corpus" / str(number)).write_bytes(seed)
    check, places = globals()[f"{target}_check"], set()

    def attempt(content):
        try:
            with warnings.catch_warnings(action="error"):
                check(content, folder / "input")
        except InputError:
            pass
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (place.filename, place.lineno) not in places:
                places.add((place.filename, place.lineno))
                print(f"FINDING for {content!r}\n{traceback.format_exc()}", flush=True)

    options = [f"-max_total_time={seconds}", f"-artifact_prefix={folder}/", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(folder / "corpus"), *options], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
