"""The literal arithmetic against what the original program computed (there v is [q][d] and w is [l][q])."""

import json
from pathlib import Path

import numpy as np
import pytest

from melonink import original, textbook

RUNS = json.loads(Path(__file__).with_name("original-trace.json").read_text(encoding="utf-8"))


def weights(record):
    return textbook.Weights(*(np.array(record[name]).T for name in textbook.Weights._fields))


@pytest.mark.parametrize("run", RUNS, ids=lambda run: "dropout" if run["dropout"] else "plain")
def test_reproduces_the_trace(run):
    net, last = weights(run["start"]), None
    assert len(run["steps"]) == 12
    for record in run["steps"]:
        drop = np.array(record["mask"]) / original.KEEP if run["dropout"] else np.ones(3)
        step = original.step(net, last, np.array(record["x"], float), np.array(record["y"], float), drop)
        net, last = step.net, step.delta
        for name in ["b", "y_hat", "g", "e"]:
            np.testing.assert_allclose(getattr(step, name), record[name], rtol=0, atol=1e-6)
        for ours, theirs in zip(net, weights(record), strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-6)


def test_dropout_keeps_two_outputs_in_five_and_preserves_the_mean():
    drop = original.dropout(20_000, np.random.default_rng(0))
    assert set(drop) == {0, 2.5}
    assert drop.mean() == pytest.approx(1, abs=0.03)
