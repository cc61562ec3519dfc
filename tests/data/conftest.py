"""Real digits for the tests to write in each form, and the check that they come back."""

import numpy as np
import pytest

from melonink import data


@pytest.fixture(scope="session")
def digits():
    return data.mnist("test").take(slice(100, 140))


@pytest.fixture
def rows(digits):
    """The digits as text cells, the label first."""
    table = np.column_stack([digits.labels, digits.images.reshape(len(digits), -1)])
    return table.astype(str).tolist()


@pytest.fixture
def assert_digits(digits):
    """Check that data holds the digits with their labels, in any order if it comes from a folder."""

    def check(*sources, ordered=True, warnings=0):
        found = data.load(*sources)
        got, wanted = (list(zip(d.label_names, map(bytes, d.images), strict=True)) for d in (found, digits))
        assert found.label_names == digits.label_names or not ordered
        assert (got == wanted if ordered else sorted(got) == sorted(wanted)) is True
        assert len(found.warnings) == warnings, found.warnings
        return found

    return check
