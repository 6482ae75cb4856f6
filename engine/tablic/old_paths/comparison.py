"""`tablic.comparison` is the earlier name of `tablic.testing.comparison`."""

import sys

from tablic.testing import comparison

sys.modules[__name__] = comparison
