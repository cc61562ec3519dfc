"""Export the bundled model, and recognize pictures with ONNX Runtime. Needs `onnx` and `onnxruntime`.

python run_onnx.py PICTURE...
"""

import json
import sys

import numpy as np
import onnxruntime

import melonink
from melonink.interop.export import to_onnx

model = melonink.load()
session = onnxruntime.InferenceSession(to_onnx(model).SerializeToString())
classes = json.loads(session.get_modelmeta().custom_metadata_map["classes"])

for picture in sys.argv[1:] or sys.exit(__doc__):
    # Light on black, sized and centered: the graph does none of that.
    x = model.prepare(picture) / np.float32(255)
    probabilities = session.run(None, {"input": x[np.newaxis]})[0][0]
    print(f"{picture}: {classes[probabilities.argmax()]} ({probabilities.max():.0%})")
