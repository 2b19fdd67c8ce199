"""The examples carry RUN lines, which mean what they do under test/."""

import os

root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
globals()["lit_config"].load_config(globals()["config"], f"{root}/test/lit.cfg.py")
