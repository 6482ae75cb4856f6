"""`tablic.tally` is the earlier name of `tablic.testing.tally`."""

import sys

from tablic.testing import tally

sys.modules[__name__] = tally
