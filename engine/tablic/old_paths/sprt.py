"""`tablic.sprt` is the earlier name of `tablic.testing.sprt`."""

import sys

from tablic.testing import sprt

sys.modules[__name__] = sprt
