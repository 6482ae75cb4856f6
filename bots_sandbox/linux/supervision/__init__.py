"""Hides the host's files from a program when Landlock is the only wall.

Landlock decides what can be opened, but still reveals whether a path exists, its size, and an access time
that another program has just changed. So seccomp sends each call that names a path or describes a file to the
referee, which answers from a restricted view of the file system.
"""

from bots_sandbox.linux.supervision.supervisor import Supervisor

__all__ = ["Supervisor"]
