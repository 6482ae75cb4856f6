"""Starts Python programs by forking a template: an interpreter that has loaded the usual modules.

A template is started afresh, not forked from the referee, and never reads a program or its orders: each copy
reads its own. So it holds nothing of the site, the referee or any program that could be found in a copy.
"""
