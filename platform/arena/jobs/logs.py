"""Every line logged during a job carries its id, as in `"match": 12`. Loaded before any model."""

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
