"""Read the numbers on photos, and say which digits a person should check.

python read_photos.py PHOTO...
"""

import sys

import melonink

model = melonink.load()
for photo in sys.argv[1:] or sys.exit(__doc__):
    reading = model.read(photo)
    print(f"{photo}: {reading.text!r}")
    for digit in reading.digits:
        if digit.doubtful:
            print(f"  check the {digit.label} at {digit.box}")
