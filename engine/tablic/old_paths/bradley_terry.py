"""`tablic.bradley_terry` is the earlier name of `tablic.ratings.bradley_terry`."""

import sys

from tablic.ratings import bradley_terry

sys.modules[__name__] = bradley_terry
