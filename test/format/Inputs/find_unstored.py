"""Prints the ops, types and attributes, other than instructions, that no fixture has as bytecode.

Takes the folder of the reference pages, and the fixtures.
"""

import re
import subprocess
import sys
from pathlib import Path

reference, *fixtures = map(Path, sys.argv[1:])
flags = ("--mlir-print-op-generic", "--mlir-print-local-scope")
stored = "".join(subprocess.check_output(["lathe-opt", *flags, f], text=True) for f in fixtures)
# An attribute inside another is printed without its name.
stored = stored.replace("args = [<", "#gcn.arg<").replace("source = <", "#gcn.arg_source<")

names = []
for page in sorted(reference.glob("*.md")):
    for section in re.split(r"^## ", page.read_text(encoding="utf-8"), flags=re.M):
        if section.startswith("Operations"):
            names += re.findall(r"^### `(\S+)`", section, flags=re.M)
        elif section.startswith(("Types", "Attributes")):
            for entry in section.split("\n### ")[1:]:
                # An entry that shows no syntax is taken to be spelt like its C++ class.
                guess = page.stem + "." + re.sub(r"(Attr|Type)$", "", entry.split()[0]).lower()
                shown = re.search(rf"[!#]({page.stem}\.\w+)", entry)
                names.append(("!" if section[0] == "T" else "#") + (shown[1] if shown else guess))
missing = [name for name in names if not re.search(rf"{re.escape(name)}\b", stored)]
print(*missing, f"{len(missing)} of {len(names)} are in no fixture", sep="\n")
