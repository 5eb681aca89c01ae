#!/usr/bin/env python3
"""Run minejudge from this checkout: `python judge.py --help`."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):
        sys.stderr.write(
            "minejudge needs Python 3.11 or newer, and this is Python %d.%d. Install a newer one\n"
            "(python.org/downloads) and run, for example: python3.13 judge.py\n"
            % sys.version_info[:2]
        )
        sys.exit(2)

    checkout = os.path.dirname(os.path.realpath(__file__))
    sys.path.insert(0, checkout)
    from minejudge.launcher import launch

    launch(checkout)
