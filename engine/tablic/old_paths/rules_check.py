"""`tablic.rules_check` is the earlier name of `tablic.rules.check`."""

import sys

from tablic.rules import check

sys.modules[__name__] = check
