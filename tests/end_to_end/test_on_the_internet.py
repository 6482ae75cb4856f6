"""The site as docs/operators/deployment.md sets it up: behind nginx with TLS, and with single sign-on."""

import contextlib
import re
import signal
import socket
import ssl
from pathlib import Path

import httpx
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect

from tests.end_to_end.running import free_port
from tests.end_to_end.servers import Server, installed, make_certificate
from tests.reference import ROOT


class Nginx(Server):
    """With the manual's own configuration."""

    stop_signal = signal.SIGTERM

    def __init__(self, site_port):
        self.site_port = site_port

    def prepare(self):
        nginx = installed("nginx", *Path("/usr/sbin").glob("nginx"))
        make_certificate(self.folder)
        manual = (ROOT / "docs/operators/deployment.md").read_text("utf-8")
        block = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
        for shown, ours in {
            "443": f"127.0.0.1:{self.port}",
            "8000": self.site_port,
            "/etc/ssl/arena/": "",
        }.items():
            block = re.sub(rf"(?<!\d){shown}(?!\d)", str(ours), block)
        folders = "".join(
            f"{each}_temp_path {each};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        top = "daemon off; master_process off; pid pid; events {}"
        (self.folder / "nginx.conf").write_text(f"{top} http {{ access_log off; {folders} {block} }}")
        return [nginx, "-p", self.folder, "-e", "stderr", "-c", "nginx.conf"]

    def answers(self):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


def test_behind_nginx_cookies_are_secure_and_limits_go_by_the_real_address(serve, quiet_site):
    port = free_port()
    proxy = serve(Nginx(port))
    url = f"https://localhost:{proxy.port}"
    site = quiet_site(ladder=False, environment={"ARENA_URL": url, "ARENA_CLASS_SIZE": "2"}).up(
        f"--port={port}"
    )
    assert f"{url}/setup/" in site.output
    assert "no issues (2 silenced)" in site.run("check", "--deploy").stdout
    assert (site.http.get("/").status_code, site.http.get("/healthz").status_code) == (301, 200)

    def visitor(address):
        trust = ssl.create_default_context(cafile=proxy.folder / "fullchain.pem")
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        return httpx.Client(base_url=url, transport=transport, timeout=60, headers={"Origin": url})

    def sign_up(client, name, **headers):
        client.get("/accounts/signup/")
        form = {"username": name, "password1": "tablic-na-stolu", "password2": "tablic-na-stolu"}
        form["csrfmiddlewaretoken"] = client.cookies["csrftoken"]
        return client.post("/accounts/signup/", data=form, headers=headers)

    with visitor("127.0.0.2") as flood, visitor("127.0.0.3") as ana:
        tries = [sign_up(flood, "", **{"X-Forwarded-For": f"192.0.2.{n}"}).status_code for n in range(8)]
        assert tries == [200] * 6 + [429] * 2
        assert sign_up(ana, "ana", Origin="https://elsewhere.test").status_code == 403
        made = sign_up(ana, "ana")
        assert (made.status_code, made.headers["Strict-Transport-Security"]) == (302, "max-age=15552000")
        assert {cookie.name for cookie in ana.cookies.jar if not cookie.secure} == set()
        assert "sessionid" in ana.cookies


SIGNED_IN = """
from django.test import Client
from arena.accounts.services import add_user
browser = Client()
browser.force_login(add_user("boris"))
print(browser.session.session_key)
"""


def test_single_sign_on_makes_an_account_or_links_one_and_finds_it_again(quiet_site, page):
    # The mock's page would fetch a style sheet from the internet, and it has no icon.
    page.route(re.compile(r"^https:|favicon"), lambda route: route.fulfill(body="", content_type="text/css"))
    person = User(sub="s-17", claims={"preferred_username": "ana.p", "email": "ana@example.test"})
    with run_server_in_thread(user_claims=[person, User(sub="s-18")]) as provider:
        settings = {
            "ARENA_OIDC_URL": f"http://localhost:{provider.server_port}",
            "ARENA_OIDC_CLIENT_ID": "arena",
            "ARENA_OIDC_SECRET": "shared",
            "ARENA_OIDC_NAME": "The Faculty",
            "ARENA_SIGN_UP": "sso",
        }
        site = quiet_site(ladder=False, environment=settings).up()

        def sign_in(path, subject="s-17"):
            page.goto(site.url + path)
            page.get_by_role("button", name="Sign in with The Faculty").click()
            page.get_by_role("button", name=subject).click()

        assert "password1" not in site.http.get("/accounts/signup/").text
        sign_in("/accounts/signup/")
        expect(page.get_by_label("Username")).to_have_value("ana.p")
        page.get_by_label("Username").fill("Ana")
        page.get_by_role("button", name="Make the account").click()
        page.wait_for_url("**/bots/upload/")
        page.context.clear_cookies()
        sign_in("/accounts/")
        expect(page.get_by_role("heading", name="Ana", exact=True)).to_be_visible()

        boris = site.shell(SIGNED_IN).split()[-1]
        page.context.add_cookies([{"name": "sessionid", "value": boris, "url": site.url}])
        page.goto(f"{site.url}/accounts/")
        for subject, outcome in (
            ("s-17", "to a different account"),
            ("s-18", "You can sign in with The Faculty"),
        ):
            page.get_by_role("button", name="Link the accounts").click()
            page.get_by_role("button", name=subject).click()
            expect(page.get_by_text(outcome)).to_be_visible()
        page.context.clear_cookies()
        sign_in("/accounts/", "s-18")
        expect(page.get_by_role("heading", name="boris", exact=True)).to_be_visible()
        assert site.http.get("/accounts/sso/oidc/callback/?code=made-up&state=made-up").status_code == 401

    site.http.get("/accounts/login/")
    away = site.http.post("/accounts/sso/oidc/", headers={"X-CSRFToken": site.http.cookies["csrftoken"]})
    assert (away.status_code, "The Faculty did not confirm" in away.text) == (502, True)
