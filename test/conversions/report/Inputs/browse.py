"""Opens a report in headless Chromium, runs a script after its own, and prints what that says.

usage: browse.py PAGE SCRIPT
"""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--window-size=1280,1100"]

# It comes before the page, and so hears of all its errors.
PRELUDE = """<script>
const said = [];
const say = (...words) => said.push(words.join(" "));
addEventListener("error", (event) => say("ERROR", event.message));
addEventListener("securitypolicyviolation", (event) => say("ERROR", event.blockedURI));
</script>"""

REPORT = """<script>
document.body.replaceChildren(Object.assign(document.createElement("output"),
                                            {textContent: said.join("\\n")}));
</script>"""


def main(page: str, script: str) -> None:
    text = Path(page).read_text().replace("<head>", f"<head><meta charset=utf-8>{PRELUDE}", 1)
    tools = Path(__file__).with_name("driver.js").read_text()
    with tempfile.TemporaryDirectory() as work:
        copy = Path(work, "page.html")
        copy.write_text(f"{text}<script>{tools}{Path(script).read_text()}</script>{REPORT}")
        # Chromium does not start as root with its sandbox.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        result = subprocess.run(
            ["chromium", *FLAGS, *as_root, f"--user-data-dir={work}/profile", "--dump-dom",
             copy.as_uri()], capture_output=True, text=True, timeout=200,
            env={**os.environ, "HOME": work})
    said = re.search(r"<output>(.*)</output>", result.stdout, re.DOTALL)
    if not said:
        sys.exit(f"the page did not finish:\n{result.stderr}")
    print(html.unescape(said[1]))
    sys.exit(any(line.startswith("ERROR") for line in said[1].split("\n")))


if __name__ == "__main__":
    main(*sys.argv[1:])
