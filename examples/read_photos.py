"""Read the numbers on a folder of photos, and say which digits a person should check.

python read_photos.py FOLDER
"""

import sys
from pathlib import Path

import melonink

if len(sys.argv) != 2:
    sys.exit(__doc__)

model = melonink.load()
for photo in sorted(Path(sys.argv[1]).iterdir()):
    try:
        reading = model.read(photo)
    except (melonink.InputError, OSError) as error:  # not a picture, or a damaged one
        print(error, file=sys.stderr)
        continue
    print(f"{photo}: {reading.text!r}")
    for digit in reading.digits:
        if digit.doubtful:
            print(f"  check the {digit.label} at {digit.box}")
