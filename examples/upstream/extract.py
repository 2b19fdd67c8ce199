#!/usr/bin/env python3
"""Writes the object of the gpu.binary on standard input to standard output."""

import re
import sys


def unescape(match: re.Match[bytes]) -> bytes:
    """MLIR writes a byte that is not plain text as a backslash and two hexadecimal digits."""
    return match[1] if match[1] == b"\\" else bytes([int(match[1], 16)])


[text] = re.findall(rb'(?:bin|assembly) = "([^"]*)"', sys.stdin.buffer.read())
sys.stdout.buffer.write(re.sub(rb"\\(\\|..)", unescape, text))
