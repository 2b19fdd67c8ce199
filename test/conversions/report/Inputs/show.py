"""Prints a report's figures and transfers, one a line."""

import json
import sys

report = json.load(open(sys.argv[1]))
for function in report["functions"]:
    print("function", function["name"], json.dumps(function["registers"], sort_keys=True),
          f"with {len(function['banks'])} banks and",
          f"{sum(bank['peak'] is not None for bank in function['banks'])} peaks")
    for own in function["transfers"]:
        line = own["value"] and report["files"][own["value"]["file"]]["text"].split("\n")[
            own["value"]["line"] - 1].strip()
        print(f"{own['kind']} ({own['cause']}) {own['from']} to {own['to']}: {own['explanation']}"
              f" | {function['instructions'][own['instruction']]['text']} | {line}")
