"""Mail as docs/operators/deployment.md sets it up: over TLS, with a password."""

import contextlib
import ssl

import pytest
from aiosmtpd.smtp import AuthResult

from tests.bots import FIRST_OPTION
from tests.end_to_end.running import wait_for
from tests.end_to_end.servers import NotInstalled, make_certificate
from tests.end_to_end.test_tournaments import schedule
from tests.end_to_end.test_up import one_line
from tests.mail_server import mail_server

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")

CONFIRMED = "EmailAddress.objects.create(user=User.objects.get(), email='ana@example.test', verified=True)"


def check_password(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"arena", b"p@ss/word"), handled=False)


@pytest.fixture
def mailing_site(quiet_site, tmp_path):
    try:
        make_certificate(tmp_path)
    except NotInstalled as error:
        pytest.skip(str(error))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "fullchain.pem", tmp_path / "key.pem")
    ways = {
        "smtp+tls": {"tls_context": context, "require_starttls": True, "auth_required": True},
        "smtp+ssl": {"ssl_context": context, "auth_require_tls": False},
    }
    with contextlib.ExitStack() as stack:

        def make(scheme, password="p%40ss%2Fword", trusted="fullchain.pem"):
            port, inbox = stack.enter_context(mail_server(authenticator=check_password, **ways[scheme]))
            settings = {
                "ARENA_URL": "http://127.0.0.1:8000",
                "ARENA_EMAIL_URL": f"{scheme}://arena:{password}@localhost:{port}",
                "ARENA_EMAIL_FROM": "Tablić Arena <arena@example.test>",
                "SSL_CERT_FILE": str(tmp_path / trusted),
            }
            return quiet_site(ladder=False, environment=settings), inbox

        yield make


def test_the_scheduler_mails_a_tournaments_news(mailing_site):
    site, inbox = mailing_site("smtp+tls")
    token = site.up().token("ana", "--organiser")
    site.shell(CONFIRMED)
    bots = [site.upload(token, FIRST_OPTION, name).json()["id"] for name in ("one", "two")]
    cup = schedule(site, token, bots, format="single_elimination", name="Зимски куп")
    first = wait_for("a letter", lambda: inbox)[0]
    assert (first["From"], first["To"]) == ("Tablić Arena <arena@example.test>", "ana@example.test")
    assert first["Subject"] == "Tablić Arena: Зимски куп"
    assert "It has started" in first.get_content()
    assert f"http://127.0.0.1:8000/tournaments/{cup}/" in first.get_content()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [({}, ""), ({"password": "wrong"}, "credentials invalid"), ({"trusted": "none"}, "certificate")],
)
def test_a_trial_letter_goes_out_or_one_line_says_why_not(mailing_site, mistake, words):
    site, inbox = mailing_site("smtp+ssl", **mistake)
    trial = site.run("sendtestemail", "ana@example.test")
    assert (trial.returncode, len(trial.stderr.splitlines()), len(inbox)) == (
        (1, 1, 0) if mistake else (0, 0, 1)
    )
    assert words in trial.stderr


def test_a_trial_letter_needs_a_server_and_an_address(mailing_site, new_site):
    assert "not an e-mail address" in one_line(mailing_site("smtp+ssl")[0].run("sendtestemail", "ana"))
    assert "ARENA_EMAIL_URL" in one_line(new_site().run("sendtestemail", "ana@example.test"))
