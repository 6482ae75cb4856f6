"""Turns a file as people send it into a Program, in memory and within limits."""

from bots_sandbox.uploads.limits import UploadLimits
from bots_sandbox.uploads.read import read_path, read_upload

__all__ = ["UploadLimits", "read_path", "read_upload"]
