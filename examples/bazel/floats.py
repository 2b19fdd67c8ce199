"""usage: floats.py COUNT STEP. Writes 0, STEP, 2 * STEP and so on, as 32-bit floats."""

import struct
import sys

count, step = map(int, sys.argv[1:])
sys.stdout.buffer.write(struct.pack(f"<{count}f", *range(0, count * step, step)))
