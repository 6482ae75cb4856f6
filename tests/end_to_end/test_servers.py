"""The set-up for several machines: PostgreSQL, Redis, and each part started alone."""

import json
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.starters import STARTERS
from tests.bots import FIRST_OPTION
from tests.end_to_end.confinement import as_in_docker
from tests.end_to_end.main_job import upload_and_see_it_ranked
from tests.end_to_end.running import free_port, wait_for
from tests.end_to_end.servers import Postgres, Seaweed
from tests.end_to_end.test_backups import files_in
from tests.reference import ROOT

OURS = ("setup", "web", "worker", "scheduler")


def compose_config(folder, settings):
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text(settings)
    command = [shutil.which("docker-compose"), "config", "--format=json"]
    return subprocess.run(command, cwd=folder, env={}, capture_output=True, text=True, check=False)


@pytest.fixture
def services(tmp_path):
    config = compose_config(tmp_path, "POSTGRES_PASSWORD=chosen\nARENA_METRICS_TOKEN=for-prometheus\n")
    assert (config.returncode, config.stderr) == (0, "")
    return json.loads(config.stdout)["services"]


def test_the_compose_file_has_no_default_secret_and_gives_no_rights_away(services, tmp_path):
    assert "POSTGRES_PASSWORD" in compose_config(tmp_path, "").stderr
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["setup"]
    for service in services.values():
        assert service["user"] not in ("root", "0")
        assert (service["cap_drop"], service["security_opt"]) == (["ALL"], ["no-new-privileges:true"])
        assert not {"privileged", "cap_add", "container_name", "network_mode", "pid"} & service.keys()
        assert all(volume["type"] == "volume" for volume in service.get("volumes", []))


def test_the_number_of_workers_outlasts_the_next_up(tmp_path):
    config = compose_config(tmp_path, "POSTGRES_PASSWORD=chosen\nARENA_WORKERS=4\n")
    assert json.loads(config.stdout)["services"]["worker"]["scale"] == 4


def test_the_compose_files_commands_do_the_main_job_under_dockers_rules(
    services, postgres_url, redis_url, new_site, tmp_path
):
    def container(name):
        """Its folders are the shared volumes that it mounts, and otherwise its own."""
        (folder := tmp_path / name).mkdir()
        mounts = {each["target"]: tmp_path / each["source"] for each in services[name].get("volumes", [])}
        environment = services[name]["environment"]
        assert environment["DATABASE_URL"] == "postgresql://arena:chosen@postgres/arena"
        places = {
            variable: str(mounts.get(path, folder / path.strip("/")))
            for variable, path in environment.items()
            if path.startswith("/")
        }
        servers = {"DATABASE_URL": postgres_url, "REDIS_URL": redis_url}
        return new_site(folder, command=as_in_docker(), environment=environment | places | servers)

    setup, web, worker, scheduler = map(container, OURS)
    commands, port = {name: services[name]["command"][1:] for name in OURS}, free_port()
    assert "/setup/" in setup.run(*commands["setup"]).stdout
    web.spawn(*commands["web"], "--host=127.0.0.1", f"--port={port}")
    working = worker.spawn(*commands["worker"])
    scheduler.spawn(*commands["scheduler"])
    web.connect(f"http://127.0.0.1:{port}")
    wait_for("the site", lambda: web.answers("/readyz"))
    upload_and_see_it_ranked(web)

    def is_healthy(name, site):
        return site.run(*services[name]["healthcheck"]["test"][2:]).returncode == 0

    *_, probe = services["web"]["healthcheck"]["test"]
    subprocess.run([sys.executable, "-c", probe.replace(":8000", f":{port}")], env={}, check=True)
    assert is_healthy("worker", worker)
    assert is_healthy("scheduler", scheduler)
    finished = [line for line in map(json.loads, worker.output.splitlines()) if "seconds" in line]
    assert any(line["message"] == f"Match {line.get('match')} finished" for line in finished)

    for _ in range(20):
        web.http.get("/leagues/")
    metrics = web.http.get("/metrics", headers={"Authorization": "Bearer for-prometheus"}).text
    assert 'arena_request_seconds_count{method="GET",route="/leagues/",status="200"} 20.0' in metrics
    working.terminate()
    assert working.wait(120) == 0
    assert web.http.get("/readyz").json().items() >= {"workers": False, "database": True}.items()


def test_two_hosts_with_their_own_data_folders_share_a_tournament_through_s3(
    serve, redis_url, new_site, tmp_path
):
    database, bucket = serve(Postgres(durable=False)), serve(Seaweed())
    shared = {"DATABASE_URL": database.url, "REDIS_URL": redis_url}

    def host(name, **settings):
        (tmp_path / name).mkdir()
        return new_site(tmp_path / name, environment=shared | bucket.environment | settings)

    site = host("first").up().rest_ladders()
    second = host("second", ARENA_LANGUAGES="python,c")
    second.spawn("worker", "--workers=1")
    teacher = site.token("teacher", "--organiser")
    wait_for("both hosts", lambda: len(site.api("operations/", headers=teacher)["workers"]) == 2)
    bots = [site.upload(teacher, f"{FIRST_OPTION}# {n}", f"python {n}").json()["id"] for n in range(4)]
    bots.append(site.upload(teacher, STARTERS["c"].read_bytes(), "c", "bot.c").json()["id"])
    wait_for("the checks", lambda: all(site.api(f"bots/{bot}/")["active_version"] for bot in bots))
    plan = {"name": "Cup", "format": "round_robin", "bots": bots, "deals": 1, "target": 1}
    plan["starts_at"] = (datetime.now(UTC) + timedelta(seconds=2)).isoformat()
    cup = site.http.post("/api/v1/tournaments/", json=plan, headers=teacher).raise_for_status().json()["id"]
    wait_for("the tournament", lambda: site.api(f"tournaments/{cup}/")["status"] == "finished", 300)

    matches = site.api(f"matches/?tournament={cup}")["results"]
    assert [match["faults"] for match in matches] == [[0, 0]] * 10
    for match in matches:
        Replay(checked_record(site.api(f"matches/{match['id']}/record/"))).verify()
    with psycopg.connect(database.url) as rows:
        played = rows.execute("select id, host from matches_match where failures = 0").fetchall()
    hosts = [dict(played)[match["id"]] for match in matches]
    assert len(set(hosts)) == 2
    assert len({each for each, match in zip(hosts, matches, strict=True) if bots[-1] in match["bots"]}) == 1
    for machine in (site, second):
        assert list(machine.folder.glob("arena-data/cache/*"))
        assert not {"arena.sqlite3", "broker", "files"} & {path.name for path in machine.folder.glob("*/*")}

    (tmp_path / "astray").mkdir()
    assert "ARENA_FILES" in new_site(tmp_path / "astray", environment=shared).run("worker").stderr
    backup = tmp_path / "site.tar.gz"
    assert re.search(r"and \d\d+ files", second.run("backup", backup).stdout)
    second.close()
    moved = host("moved", DATABASE_URL="", ARENA_FILES="s3://arena/moved")
    assert moved.run("restore", backup).returncode == 0
    assert files_in(moved.run("backup").stdout.splitlines()[-1]) == files_in(backup)
    bucket.stop()
    assert "can't store files" in site.upload(teacher, f"{FIRST_OPTION}# late").json()["detail"]
    assert site.http.get(f"/api/v1/matches/{matches[0]['id']}/record/").status_code == 503
