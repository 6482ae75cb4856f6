"""The set-up for several machines: PostgreSQL, Redis, and each part started alone."""

import contextlib
import shlex

import httpx
import psycopg
import redis
import yaml

from tablic.house import HOUSE_BOTS
from tests.end_to_end.main_job import upload_and_see_it_ranked
from tests.end_to_end.running import free_port, wait_for
from tests.reference import ROOT


def test_up_does_the_main_job_on_postgresql_and_redis(postgres_url, redis_url, new_site):
    site = new_site(environment={"DATABASE_URL": postgres_url, "REDIS_URL": redis_url}).up()
    upload_and_see_it_ranked(site)
    with psycopg.connect(postgres_url) as database, redis.Redis.from_url(redis_url) as broker:
        assert database.execute("select count(*) from bots_bot").fetchone() == (2 * len(HOUSE_BOTS) + 1,)
        assert broker.info("commandstats")["cmdstat_lpush"]["calls"] > 0
    assert not {"arena.sqlite3", "broker"} & {path.name for path in (site.folder / "arena-data").iterdir()}
    assert site.stop() == 0
    assert len(site.output.splitlines()) == 4, site.output


def test_the_commands_in_the_compose_file_do_the_main_job(postgres_url, redis_url, new_site):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    commands = {
        name: shlex.split(services[name]["command"])[1:] for name in ("setup", "web", "worker", "scheduler")
    }
    assert services["worker"]["environment"].keys() >= {"DATABASE_URL", "REDIS_URL"}
    site, port = new_site(environment={"DATABASE_URL": postgres_url, "REDIS_URL": redis_url}), free_port()
    assert "/setup/" in site.run(*commands["setup"]).stdout
    site.spawn(*commands["web"], "--host=127.0.0.1", f"--port={port}")
    site.spawn(*commands["worker"], "--workers=1")
    site.spawn(*commands["scheduler"])
    site.connect(f"http://127.0.0.1:{port}")

    def is_healthy():
        with contextlib.suppress(httpx.TransportError):
            return site.http.get("/healthz").is_success

    wait_for("the web server", is_healthy)
    upload_and_see_it_ranked(site)
