"""Given the source tree and the public labels, requires public headers to include only such."""

import re
import sys
from pathlib import Path

root, labels = Path(sys.argv[1]), Path(sys.argv[2]).read_text().split()
public = {label[2:].replace(":", "/") for label in labels if label.endswith(".h")}
for header in sorted(public):
    for included in re.findall(r'#include "(.*\.h)"', (root / header).read_text()):
        if included not in public and not re.match(r"(llvm|mlir)(-c)?/", included):
            sys.exit(f"the public {header} includes the internal {included}")
