"""The main job, with the Python of a fresh install that has no extras, on a console that knows only ASCII."""

import json
import os
import subprocess
import sys
import urllib.parse
import urllib.request
from pathlib import Path

from PIL import Image

import melonink
from melonink import data

os.environ |= {"PYTHONIOENCODING": "ascii", "MELONINK_WORKSPACE": "workspace", "NO_COLOR": "1"}
PROGRAM = Path(sys.executable).with_name("melonink")


def run(*arguments, status=0):
    result = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)
    assert result.returncode == status and "Traceback" not in result.stderr, result
    return result.stderr if status else result.stdout


def result_of(*arguments):
    return json.loads(run(*arguments, "--json"))


assert "site-packages" in melonink.__file__
version = subprocess.check_output([sys.executable, "-m", "melonink", "--version"], text=True)
assert version == run("--version") == f"melonink {melonink.__version__}\n"
completing = os.environ | {
    "_MELONINK_COMPLETE": "complete_bash",
    "COMP_WORDS": "melonink ev",
    "COMP_CWORD": "1",
}
assert subprocess.check_output([PROGRAM], env=completing, text=True).split() == ["eval"]

run("train", "--epochs", "1", "-o", "西瓜.safetensors")
assert result_of("eval", "--model", "西瓜.safetensors", "--report", "report.html")["accuracy"] > 0.98
Image.fromarray(~data.mnist("test").images[0]).resize((200, 200)).save("七.png")
assert ": 7 (" in run("predict", "七.png")
assert result_of("read", "七.png")["text"] == "7"
assert "5.10" in run("explain", "七.png")

assert 'pip install "melonink[onnx]"' in run("export", "model.onnx", status=1)
assert 'pip install "melonink[tune]"' in run("tune", status=1)

with subprocess.Popen([PROGRAM, "studio", "--port", "0", "--no-browser"], stdout=subprocess.PIPE) as studio:
    try:
        address = studio.stdout.readline().decode().strip()
        browser = urllib.request.build_opener(
            urllib.request.HTTPCookieProcessor, urllib.request.ProxyHandler({})
        )
        assert b"melonink" in browser.open(address).read()
        assert b"plotly" in browser.open(urllib.parse.urljoin(address, "/plotly/plotly.min.js")).read()
    finally:
        studio.terminate()
print(f"The main job works on Python {sys.version.split()[0]}.")
