import os

import lit.formats

config.name = "lathe"  # noqa: F821
config.test_format = lit.formats.ShTest()  # noqa: F821
config.suffixes = [".mlir", ".ll", ".s", ".c", ".cl", ".td", ".test"]  # noqa: F821
config.test_exec_root = os.environ["TEST_TMPDIR"]  # noqa: F821
