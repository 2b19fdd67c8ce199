import os

import lit.formats

config = globals()["config"]
config.name = "reuse"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_exec_root = os.environ["TEST_TMPDIR"]
