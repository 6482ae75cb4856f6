"""Adds the current job's id to every log line, as in `"match": 12`. It is imported before the models."""

import contextlib
import logging
from collections.abc import Iterator
from contextvars import ContextVar

from django.db.models import Model

_job: ContextVar[Model | None] = ContextVar("job", default=None)


@contextlib.contextmanager
def about(job: Model) -> Iterator[None]:
    token = _job.set(job)
    try:
        yield
    finally:
        _job.reset(token)


class JobFields(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        if job := _job.get():
            setattr(record, str(job._meta.model_name), job.pk)
        vars(record).pop("request", None)  # Django adds it, and its query string may hold a secret
        return True
