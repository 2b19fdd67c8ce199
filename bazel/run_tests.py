"""Runs Bazel tests, by default all, and counts the lit tests inside them."""

import json
import subprocess
import sys
import tempfile
from typing import Any
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

from tally import Tally


def count_cases(result: dict[str, Any], tally: Tally) -> None:
    """Adds the cases of one Bazel test, given its entry in the build event log."""
    failed_before = tally.failed
    for output in result.get("testActionOutput", []):
        if output["name"] != "test.xml":
            continue
        for case in ElementTree.parse(unquote(urlparse(output["uri"]).path)).iter("testcase"):
            outcomes = {child.tag for child in case}
            if outcomes & {"failure", "error"}:
                tally.failed += 1
            elif "skipped" in outcomes:
                tally.skipped += 1
            else:
                tally.passed += 1
    if result.get("status") != "PASSED" and tally.failed == failed_before:
        tally.failed += 1


def main() -> int:
    arguments = sys.argv[1:]
    if not any(argument.startswith("//") for argument in arguments):
        arguments.append("//...")
    tally = Tally()
    with tempfile.NamedTemporaryFile("r", suffix=".json") as log:
        command = ["bazel", "test", "--keep_going", f"--build_event_json_file={log.name}"]
        status = subprocess.call([*command, *arguments])
        with open(log.name) as lines:
            events = [json.loads(line) for line in lines]
    for event in events:
        if "testResult" in event:
            count_cases(event["testResult"], tally)
        elif "completed" in event and not event["completed"].get("success"):
            tally.failed += 1  # A target that did not build.
    if status != 0:
        tally.failed = max(tally.failed, 1)
    return tally.finish("tests")


if __name__ == "__main__":
    sys.exit(main())
