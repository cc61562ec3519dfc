import re

import pytest

import melonink
from melonink.training import progress_bar


@pytest.fixture
def shown(digits, capsys, monkeypatch):
    def train(epochs=2, **environment):
        for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
            monkeypatch.delenv(name, raising=False)
        for name, value in (environment | {"TERM": "xterm-256color"}).items():
            monkeypatch.setenv(name, value)
        with melonink.ProgressBar() as bar:
            melonink.train(digits.take(slice(50)), recipe=melonink.Recipe(epochs=epochs), on_event=bar)
        output = capsys.readouterr()
        assert output.out == ""
        return output.err

    return train


def test_a_log_gets_a_plain_line_for_each_epoch(shown):
    assert re.fullmatch(r"(epoch \d: loss [\d.]+, accuracy [\d.]+%\n){2}", shown())


def test_a_log_is_not_flooded_by_many_epochs(shown):
    lines = shown(epochs=251).splitlines()
    assert len(lines) <= 101
    assert lines[-1].startswith("epoch 251:")


def test_a_log_of_a_long_run_tells_the_time_left(shown, monkeypatch):
    monkeypatch.setattr(progress_bar, "_SECONDS_BETWEEN_LOG_LINES", 0)
    assert re.search(r"80% done, \d+ s left", shown(epochs=5))


def test_a_terminal_gets_a_bar_in_color_unless_told_otherwise(shown):
    color = r"\x1b\[[\d;]*3[1-8][\d;]*m"
    colored, plain = shown(FORCE_COLOR="1"), shown(FORCE_COLOR="1", NO_COLOR="1")
    assert re.search(r"epoch 2/2  loss .* accuracy .*━.*100%.*0:00:00", colored)
    assert re.search(r"(\d+)%", colored[colored.index("━") :])[1] == "50"
    assert colored.rindex("\x1b[?25h") > colored.rindex("\x1b[?25l")  # the cursor is back
    assert re.search(color, colored)
    assert "100%" in plain
    assert not re.search(color, plain)
