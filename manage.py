#!/usr/bin/env python3
"""The same as the `arena` command."""

import sys
from importlib.util import find_spec

if __name__ == "__main__":
    if find_spec("arena") is None:
        sys.exit("The project is not installed here. Run `make install`, then .venv/bin/python manage.py")
    from arena.cli import main

    main()
