"""A drill of faults on a site that it starts itself: python -m benchmarks.drill --help"""
