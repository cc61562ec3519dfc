import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from melonink.engine.architecture import Architecture
from melonink.engine.layers import (
    Activation,
    BatchNorm,
    Conv,
    Dense,
    Dropout,
    Pool,
    format_layers,
    parse_layers,
)
from melonink.errors import InputError

counts = st.integers(1, 10**6)
layers = st.one_of(
    st.builds(Dense, counts),
    st.builds(Conv, counts, counts, st.booleans()),
    st.builds(Pool, counts),
    st.builds(BatchNorm),
    st.builds(Dropout, st.floats(0, 1, exclude_max=True)),
    st.builds(Activation, st.sampled_from(["relu", "tanh", "sigmoid"])),
)


@settings(derandomize=True)
@given(st.lists(layers).map(tuple))
def test_a_spec_round_trips(stack):
    assert parse_layers(format_layers(stack)) == stack


def test_a_spec_as_people_type_it():
    assert parse_layers(" Conv：16:5:valid，ReLU,\npool ") == parse_layers("conv:16:5 relu pool:2")


def test_shapes_and_counts():
    architecture = Architecture((28, 28), parse_layers("conv:16:5 pool conv:32:3:same pool:5 dense:7"), 10)
    assert architecture.shapes == ((24, 24, 16), (12, 12, 16), (12, 12, 32), (2, 2, 32), (7,), (10,))
    assert architecture.parameter_counts == (416, 0, 4640, 0, 903, 80)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("relu dens:3", "Layer 2, 'dens:3', is unknown"),
        ("dense:0", "write dense:UNITS"),
        ("conv:16", "write conv:CHANNELS:SIZE"),
        ("dropout:1", "rate below 1"),
        ("conv:4:5 pool:4 conv:4:7", "Layer 3, conv:4:7, is given 6×6×4 values, but it needs at least 7×7"),
        ("dense:64 pool", "Layer 2, pool, is given 64 values, but it needs a picture"),
        ("dense:999999999999", "parameters and the limit"),
        ("conv:40000:1 pool:28", "values an example and the limit"),
        ("conv:1:4600:same", "values an example and the limit"),
        ("relu " * 101, "101 layers"),
    ],
)
def test_a_spec_that_cannot_work_says_why(spec, message):
    with pytest.raises(InputError, match=message):
        Architecture((28, 28), parse_layers(spec), 10)
