"""The file store in an S3 bucket. It fails in the same ways as the one on a disk."""

import contextlib
import errno
from collections.abc import Iterator
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from django.core.files.base import ContentFile
from storages.backends.s3 import S3Storage

from arena.storage.outages import StoreUnavailable


class BucketStorage(S3Storage):  # type: ignore[misc]
    """S3 storage that transfers each file in one request.

    boto3's threaded transfers are unsafe after a fork.
    """

    def __init__(self, **options: Any) -> None:
        config = Config(
            connect_timeout=5,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 2},
            s3={"addressing_style": "path" if options.get("endpoint_url") else "auto"},
            request_checksum_calculation="when_required",  # many stores other than Amazon's lack the new ones
        )
        super().__init__(client_config=config, **options)

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        with _as_os_errors(name):
            return ContentFile(self._object(name).get()["Body"].read(), name)

    def _save(self, name: str, content: "File[bytes]") -> str:
        with _as_os_errors(name):
            self._object(name).put(Body=b"".join(content.chunks()), ContentType="application/octet-stream")
        return name

    def exists(self, name: str) -> bool:
        with _as_os_errors(name):
            try:
                return bool(super().exists(name))
            except ClientError as error:
                if error.response["Error"]["Code"] == "403":  # a missing key, to one who may not list
                    return False
                raise

    def delete(self, name: str) -> None:
        with _as_os_errors(name):
            super().delete(name)

    def every_name(self) -> Iterator[str]:
        prefix = f"{self.location}/" if self.location else ""
        with _as_os_errors(prefix):
            for stored in self.bucket.objects.filter(Prefix=prefix):
                if not stored.key.endswith("/"):
                    yield stored.key.removeprefix(prefix)

    def _object(self, name: str) -> Any:
        return self.connection.Object(self.bucket_name, self._normalize_name(name))


@contextlib.contextmanager
def _as_os_errors(name: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code")
        if code == "NoSuchKey":
            raise FileNotFoundError(errno.ENOENT, "No such file in the bucket", name) from None
        if code == "AccessDenied":
            needed = "s3:ListBucket, s3:GetObject, s3:PutObject and s3:DeleteObject"
            raise StoreUnavailable(
                errno.EACCES, f"the bucket denied access, and its key needs {needed}"
            ) from error
        raise StoreUnavailable(errno.EIO, f"the bucket answered {code}") from error
    except BotoCoreError as error:
        raise StoreUnavailable(errno.EIO, "the bucket is out of reach") from error
