import contextlib
import socket

from tests.bots import FIRST_OPTION
from tests.end_to_end.running import wait_for
from tests.end_to_end.stalling import StalledClients


def test_stalled_clients_hold_up_nobody_and_are_dropped(quiet_site):
    site = quiet_site(ladder=False).up()
    token = site.token("ana")
    bot = site.upload(token, FIRST_OPTION).json()["id"]
    with contextlib.closing(StalledClients(site, token, bot)) as stalled:
        assert site.http.get("/").status_code == 200
        assert site.upload(token, FIRST_OPTION, "second").status_code == 201
        assert stalled.still_open() == 200
        with socket.create_connection(("127.0.0.1", site.http.base_url.port), 30) as huge:
            huge.sendall(
                b"POST /api/v1/bots/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n"
            )
            assert b'{"detail": "The request is larger than 128 MiB' in huge.makefile("rb").read()
        wait_for("the stalled to be dropped", lambda: not stalled.still_open(), 90)
    assert "Traceback" not in site.output
