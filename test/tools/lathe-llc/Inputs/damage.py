"""usage: damage.py BITCODE COMMAND...

Runs the command on copies of the file that have one bit flipped, and prints the first messages.
"""

import random
import subprocess
import sys
from pathlib import Path

original = Path(sys.argv[1]).read_bytes()
damaged, output = Path("damaged.bc"), Path("damaged.s")
rng = random.Random(1)
for _ in range(200):
    data = bytearray(original)
    data[rng.randrange(4, len(data))] ^= 1 << rng.randrange(8)
    damaged.write_bytes(data)
    output.unlink(missing_ok=True)
    command = [*sys.argv[2:], damaged, "-o", output]
    done = subprocess.run(command, capture_output=True, errors="replace", timeout=60)
    if (done.returncode, output.exists()) not in ((0, True), (1, False)):
        sys.exit(f"exit status {done.returncode}\n{done.stderr}")
    print(done.stderr.partition("\n")[0])
