"""Loads the solution in a process that `multiprocessing` has spawned, which imports it by name."""

import os
import sys
from importlib import import_module
from types import ModuleType

# As in the worker itself, the package is found by its own path.
sys.modules["minejudge"] = package = ModuleType("minejudge")
package.__path__ = [os.environ["MINEJUDGE_PACKAGE"]]
import_module("minejudge.languages.python.loading.loader").load_in_spawned_process()
