"""The site beside other software, as that software really behaves."""

import contextlib
import json
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.files.base import ContentFile

from arena.storage.bucket import BucketStorage
from arena.storage.outages import StoreUnavailable
from tests.end_to_end.main_job import upload_and_see_it_ranked
from tests.end_to_end.running import free_port, wait_for
from tests.end_to_end.servers import PgBouncer, Postgres, Redis, make_certificate
from tests.end_to_end.test_backups import rows_in

IDLE_LIMIT = "from django.db import connection; print(connection.cursor().execute('SHOW idle_in_transaction_session_timeout').fetchone()[0])"  # noqa: E501


def test_the_site_runs_and_is_backed_up_behind_pgbouncer(serve, new_site):
    pooler = serve(PgBouncer(serve(Postgres(durable=False))))
    site = new_site(environment={"DATABASE_URL": pooler.url}).up()
    upload_and_see_it_ranked(site)
    assert site.shell(IDLE_LIMIT).split()[-1] == "30s"
    assert rows_in(site.run("backup").stdout.splitlines()[-1])["tables/bots_bot.jsonl"]
    assert "Traceback" not in site.output


class RedisOverTls(Redis):
    """Its certificate is self-signed, for localhost."""

    def prepare(self):
        make_certificate(self.folder)
        self.tls_port = free_port()
        files = ["--tls-cert-file", "fullchain.pem", "--tls-key-file", "key.pem"]
        return [*super().prepare(), "--tls-port", str(self.tls_port), "--tls-auth-clients", "no", *files]


@pytest.mark.parametrize(
    ("address", "problem"),
    [
        ("localhost:{port}/0", "CERTIFICATE_VERIFY_FAILED"),
        ("127.0.0.1:{port}/0?ssl_ca_certs={certificate}", "mismatch"),
        ("localhost:{port}/0?ssl_ca_certs={certificate}", "None"),
        ("localhost:{port}/0?ssl_cert_reqs=none", "None"),
    ],
)
def test_redis_over_tls_must_prove_who_it_is_unless_the_url_says_otherwise(serve, new_site, address, problem):
    redis = serve(RedisOverTls())
    url = "rediss://" + address.format(port=redis.tls_port, certificate=redis.folder / "fullchain.pem")
    site = new_site(environment={"REDIS_URL": url})
    assert problem in site.shell("from arena.jobs.broker import broker_problem; print(broker_problem())")


class Mock(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self, status, body=""):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body.encode())

    def body(self):
        return self.rfile.read(int(self.headers["Content-Length"])).decode()

    def log_message(self, *details):
        pass


@contextlib.contextmanager
def serving(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        server.url = f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


class BucketThatMayNotBeListed(Mock):
    """Amazon answers 403 for a missing key to one who lacks s3:ListBucket."""

    def do_HEAD(self):
        self.answer(403)

    def do_GET(self):
        self.answer(403, "<Error><Code>AccessDenied</Code></Error>")

    def do_PUT(self):
        self.server.stored = self.body()
        self.answer(200)


def test_without_the_right_to_list_a_new_file_is_stored_and_a_refusal_names_the_rights(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with serving(BucketThatMayNotBeListed) as bucket:
        store = BucketStorage(
            bucket_name="arena",
            endpoint_url=bucket.url,
            access_key="a",
            secret_key="b",
            region_name="us-east-1",
        )
        assert not store.exists("new")
        store.save("new", ContentFile(b"a bot"))
        assert bucket.stored == "a bot"
        with pytest.raises(StoreUnavailable, match="needs s3:ListBucket"):
            store.open("missing")


class StrictProvider(Mock):
    """Knows both ways to send a secret, and takes only the one that the client is registered with."""

    def do_GET(self):
        found = {
            f"{name}_endpoint": f"{self.server.url}/{name}" for name in ("authorization", "token", "userinfo")
        }
        found["token_endpoint_auth_methods_supported"] = ["client_secret_basic", "client_secret_post"]
        self.answer(200, json.dumps({"sub": "s-17"} if self.path == "/userinfo" else found))

    def do_POST(self):
        sent = {
            "client_secret_basic": self.headers["Authorization"]
            == f"Basic {b64encode(b'arena:shared').decode()}",
            "client_secret_post": parse_qs(self.body()).get("client_secret") == ["shared"],
        }
        if sent[self.server.registered]:
            self.answer(200, '{"access_token": "a"}')
        else:
            self.answer(401, '{"error": "invalid_client"}')


@pytest.mark.parametrize(("setting", "statuses"), [("", [302, 302]), ("client_secret_post", [401, 302])])
def test_single_sign_on_sends_its_secret_as_the_provider_wants_and_logs_a_refusal(
    quiet_site, setting, statuses
):
    with serving(StrictProvider) as provider:
        client = {"ARENA_OIDC_CLIENT_ID": "arena", "ARENA_OIDC_SECRET": "shared", "ARENA_OIDC_AUTH": setting}
        site, port = quiet_site(environment=client | {"ARENA_OIDC_URL": provider.url}), free_port()
        site.spawn("web", f"--port={port}")
        site.connect(f"http://127.0.0.1:{port}")
        wait_for("the site", lambda: site.answers("/accounts/login/"))
        for provider.registered, status in zip(
            ("client_secret_basic", "client_secret_post"), statuses, strict=True
        ):
            away = site.http.post(
                "/accounts/sso/oidc/", headers={"X-CSRFToken": site.http.cookies["csrftoken"]}
            )
            (state,) = parse_qs(urlsplit(away.headers["Refresh"].partition("url=")[2]).query)["state"]
            assert site.http.get(f"/accounts/sso/oidc/callback/?code=c&state={state}").status_code == status
    assert ("invalid_client" in site.output) == (401 in statuses)
