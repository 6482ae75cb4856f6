"""`tablic.rules_file` is the earlier name of `tablic.rules.file`."""

import sys

from tablic.rules import file

sys.modules[__name__] = file
