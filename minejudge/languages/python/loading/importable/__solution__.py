"""Loads the solution in a process that `multiprocessing` has spawned, which imports it by name."""

import os
import sys

sys.path.insert(0, os.environ["MINEJUDGE_HOME"])
from minejudge.languages.python.loading.loader import load_in_spawned_process

del sys.path[0]
load_in_spawned_process()
