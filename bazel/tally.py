"""The closing line of `./run test` and `./run lint`."""

from dataclasses import dataclass


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def finish(self, title: str) -> int:
        """Prints the counts and returns the exit status."""
        skipped = f", {self.skipped} skipped" if self.skipped else ""
        print(f"{title}: {self.passed} passed, {self.failed} failed{skipped}")
        return 1 if self.failed else 0
