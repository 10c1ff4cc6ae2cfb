import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

from tests.hosting.test_backups import back_up_and_restore_while_running
from tests.support.processes import middleham, serving, wait_until

PASSWORD = "p@ss w/rd"


@pytest.fixture
def postgresql():
    """The URL of a new database, on a server of our own that has only a Unix socket."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        pytest.skip("needs PostgreSQL's server programs")
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        creating = [initdb, "-D", "data", "-U", "town", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [*creating, "-A", "scram-sha-256", "--pwfile=password"], cwd=folder, user=user, check=True
        )
        running = [Path(initdb).with_name("postgres"), "-D", "data", "-F", "-k", folder, "-h", ""]
        url = f"postgresql://town:{quote(PASSWORD, safe='')}@/postgres?host={folder}"
        with subprocess.Popen(running, cwd=folder, user=user) as server:
            try:
                wait_until(lambda: psycopg.pq.PGconn.ping(url.encode()) == psycopg.pq.Ping.OK)
                yield url
            finally:
                server.send_signal(signal.SIGINT)


def lose_the_database_for_a_while(served, url, database):
    walker, player = served.enter("guest"), served.enter("guest", "episode start gain_watch_trust")
    with psycopg.connect(url.replace("@/postgres", "@/template1"), autocommit=True) as other:
        other.execute("ALTER DATABASE postgres ALLOW_CONNECTIONS false")
        database.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE pid <> pg_backend_pid() AND datname = 'postgres'"
        )
        for line in ("north", "look", "north"):
            assert "database is down" in walker.type(line)
        assert player.type("north").endswith("turn 2/50> ")
        other.execute("ALTER DATABASE postgres ALLOW_CONNECTIONS true")
    assert "Middleham City Gate" in walker.type("look")
    assert "Main Square" in walker.type("north")


def test_a_town_lives_on_postgresql_and_is_backed_up_and_restored_there(postgresql, tmp_path):
    (tmp_path / "settings.toml").write_text(f'database = "{postgresql}"')
    with serving(tmp_path) as served, psycopg.connect(postgresql, autocommit=True) as database:
        back_up_and_restore_while_running(served, tmp_path / "town.zip")
        holder = database.execute(
            "SELECT holder.db_key FROM objects_objectdb item JOIN objects_objectdb holder"
            " ON holder.id = item.db_location_id WHERE item.db_key = 'old map'"
        )
        assert ("Ann",) in holder.fetchall()
        lose_the_database_for_a_while(served, postgresql, database)
    assert not (tmp_path / "town.db").exists()
    assert "Traceback" not in served.logs()
    assert PASSWORD not in served.logs()


def test_a_database_that_is_not_there_is_named_without_its_password(tmp_path, closed_port):
    (tmp_path / "settings.toml").write_text(
        f'database = "postgresql://ann:hunter2@127.0.0.1:{closed_port}/town"'
    )
    done = middleham("serve", "--data", tmp_path, "--telnet-port", 0, "--web-port", 0)
    assert (done.returncode, "on PostgreSQL can't be opened" in done.stderr) == (2, True)
    assert "hunter2" not in done.stderr
