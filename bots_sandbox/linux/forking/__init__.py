"""Starts Python programs by forking a template: an interpreter that has loaded the usual modules.

A forked process is called a copy. A template is a new process, not a fork of the referee, and never reads a
program or its confinement: each copy reads its own. So a copy's memory holds nothing of the site, the referee
or another program.
"""
