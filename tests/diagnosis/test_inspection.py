import numpy as np
import pytest

from melonink.diagnosis import inspection
from melonink.engine.architecture import Architecture
from melonink.engine.layers import parse_layers
from melonink.engine.network import Network


def network(layers):
    return Network.random(Architecture((28, 28), parse_layers(layers), 10), np.random.default_rng(0))


@pytest.mark.parametrize(("layers", "side"), [("dense:4", 28), ("pool dense:4", 14), ("conv:4:5", 5)])
def test_a_filter_is_the_pattern_that_its_unit_answers_to(digits, layers, side):
    net, image = network(layers), digits.images[0]
    (stage, _), filters = inspection.stages(net, image), inspection.filters(net)
    seen = net.activations(image[None], 0)[0, ..., 0] if layers.startswith("pool") else image / 255
    values = stage.values
    assert stage.name == layers.replace(" ", " → ")
    assert filters.shape == (4, side, side)
    window, values = (seen[8:13, 11:16], values[:, 8, 11]) if values.ndim == 3 else (seen, values)
    np.testing.assert_allclose((filters * window).sum(axis=(1, 2)), values, atol=1e-5)


def test_the_evidence_adds_up_to_what_the_ink_did(model, digits):
    image, answer = digits.images[0], 5
    inked, blank = model.network.activations(np.stack([image, 0 * image]), -1)
    gain = inked - blank
    shares = inspection.evidence(model.network, image, answer)
    assert shares.sum() == pytest.approx(gain[answer] - gain.mean(), rel=0.05)
    assert not shares[image == 0].any()
