"""Real servers of our own on loopback. To run anything on PostgreSQL and Redis:

python -m tests.end_to_end.servers pytest tests/arena
"""

import contextlib
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import boto3
import botocore.config
import botocore.exceptions
import psycopg
import redis

from tests.end_to_end.running import free_port, wait_for

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


class NotInstalled(Exception):
    pass


def installed(name, *other_places):
    if not (path := shutil.which(name) or max(other_places, default=None)):
        raise NotInstalled(f"{name} is not installed")
    return Path(path)


def make_certificate(folder, name="localhost"):
    """Writes key.pem and fullchain.pem."""
    request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name}"
    request += f" -addext subjectAltName=DNS:{name}"
    files = ["-keyout", "key.pem", "-out", "fullchain.pem"]
    subprocess.run(
        [installed("openssl"), *request.split(), *files], cwd=folder, check=True, capture_output=True
    )


class Server:
    """Lives in a temporary folder, and can be stopped and started again."""

    owner = {}
    stop_signal = signal.SIGKILL

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-server-")))
            self.port, self.process = free_port(), None
            if self.owner:
                os.chown(self.folder, self.owner["user"], self.owner["group"])
            self.command = self.prepare()
            stack.callback(self.stop)
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def start(self):
        log = self.folder / "log.txt"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, stdout=output, stderr=output, **self.owner
            )
        wait_for(type(self).__name__, lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, log.read_text()

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)


class Postgres(Server):
    owner = NOBODY  # it refuses to run as root
    stop_signal = signal.SIGQUIT  # at once, so that the next start recovers as from a crash

    def __init__(self, durable=True):
        self.durable = durable

    def prepare(self):
        programs = Path("/usr/lib/postgresql").glob("*/bin/initdb")
        initdb = installed("initdb", *programs).resolve()
        options = ["--username=arena", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, "data", *options], check=True, capture_output=True, cwd=self.folder, **NOBODY)
        self.url = f"postgresql://arena@127.0.0.1:{self.port}/postgres"
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [initdb.with_name("postgres"), "-D", "data", *address, *([] if self.durable else ["-F"])]

    def answers(self):
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class PgBouncer(Server):
    """Pools by transaction, with its defaults otherwise."""

    owner = NOBODY

    def __init__(self, postgres):
        self.postgres = postgres

    def prepare(self):
        self.url = f"postgresql://arena@127.0.0.1:{self.port}/postgres"
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={self.postgres.port} user=arena\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\n"
        )
        return [installed("pgbouncer", *Path("/usr/sbin").glob("pgbouncer")), "pgbouncer.ini"]

    answers = Postgres.answers


class Redis(Server):
    def prepare(self):
        self.url = f"redis://127.0.0.1:{self.port}/0"
        return [installed("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        with contextlib.suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()

    def empty(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


class Seaweed(Server):
    """An S3 store with one bucket. `environment` points a site at it."""

    def prepare(self):
        secret = secrets.token_hex(16)
        self.environment = {
            "ARENA_FILES": "s3://arena/site",
            "ARENA_S3_ENDPOINT": f"http://127.0.0.1:{self.port}",
            "ARENA_S3_KEY_ID": "arena",
            "ARENA_S3_SECRET": secret,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        keys = [{"accessKey": "arena", "secretKey": secret}]
        user = {"name": "arena", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [user]}))
        options = {
            "dir": self.folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 16,
            "volume.max": 32,
            "filer.localSocket": self.folder / "filer.sock",
            "s3": "true",
            "s3.config": "s3.json",
            "s3.localSocket": self.folder / "s3.sock",
            "s3.port": self.port,
            "s3.port.iceberg": 0,
        }
        for part in ("master", "volume", "filer", "s3"):
            options = {f"{part}.port": free_port(), f"{part}.port.grpc": free_port()} | options
        return [installed("weed"), "server", *(f"-{name}={value}" for name, value in options.items())]

    def answers(self):
        os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
        client = boto3.client(
            "s3",
            endpoint_url=self.environment["ARENA_S3_ENDPOINT"],
            aws_access_key_id="arena",
            aws_secret_access_key=self.environment["ARENA_S3_SECRET"],
            region_name="us-east-1",
            config=botocore.config.Config(retries={"total_max_attempts": 1}, proxies={}),
        )
        failures = (botocore.exceptions.BotoCoreError, botocore.exceptions.ClientError)
        with contextlib.suppress(*failures):
            client.create_bucket(Bucket="arena")
        with contextlib.suppress(*failures):
            return client.put_object(Bucket="arena", Key="outside-the-site", Body=b"x" * 2000)


if __name__ == "__main__":
    with Postgres(durable=False) as database, Redis() as broker:
        urls = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        status = subprocess.call(sys.argv[1:], env=os.environ | urls)
    sys.exit(status)
