"""Sends requests from threads that each have a database connection, and decides how they overlap.

A request is written as "PERSON METHOD PATH FIELD=VALUE…", with `{names}` from the scene. A worker's part
in a race is a function.
"""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple
from urllib.parse import parse_qs

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

THREADS = 8
TIMEOUT_SECONDS = 30
LOCK_ORDER = {
    "accounts_user": 1,
    "lti_platform": 2,
    "leagues_league": 3,
    "courses_milestone": 4,
    "tournaments_series": 4,
    "tournaments_tournament": 4,
    "evenings_evening": 4,
    "bots_bot": 5,
}
_WRITTEN = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "(\w+)"')
_LOCKED = re.compile(r'SELECT .*? FROM "(\w+)".* FOR (?:NO KEY )?UPDATE', re.DOTALL)
_WAITING_FOR_ME = "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"


class Answer(NamedTuple):
    request: str
    status: int
    text: str

    @property
    def accepted(self):
        return self.status < 400


class Watch:
    """Follows one request's statements. It checks the order of locks, and can halt where none is held."""

    def __init__(self, before_writing=None, before_locking=None, after_writing=None):
        self.before_locking = before_locking
        self.before_writing, self.after_writing = before_writing, after_writing
        self.has_written, self.held, self.out_of_order = False, set(), []

    def __call__(self, execute, sql, params, many, context):
        changed = _WRITTEN.match(sql) or _LOCKED.match(sql)
        if not connection.connection.info.transaction_status:  # no transaction is open
            self.held.clear()
            if self.has_written and self.after_writing:
                halt, self.after_writing = self.after_writing, None
                halt()
        if changed and not self.has_written:
            self.has_written = True
            if self.before_writing:
                self.before_writing()
        if self.before_locking and _LOCKED.match(sql):
            halt, self.before_locking = self.before_locking, None
            halt()
        result = execute(sql, params, many, context)
        if changed and changed[1] in LOCK_ORDER and context["cursor"].rowcount:
            self._note_lock(changed[1], is_new_row=sql.startswith("INSERT"))
        return result

    def _note_lock(self, table, is_new_row):
        if not is_new_row and table not in self.held:
            later = [each for each in self.held if LOCK_ORDER[each] > LOCK_ORDER[table]]
            self.out_of_order += [f"{table} is locked after {each}" for each in later]
        self.held.add(table)


class Halts(Watch):
    """Halts a request once before and once after a lock or a write, perhaps while it holds locks.

    `at` is a table, for the first statement on it, or the statement's number among those that lock or write.
    """

    def __init__(self, at, before=None, after=None):
        super().__init__()
        self.at, self.before, self.after = at, before, after
        self.count, self.has_halted = 0, False

    def __call__(self, execute, sql, params, many, context):
        changed = _WRITTEN.match(sql) or _LOCKED.match(sql)
        self.count += bool(changed)
        is_due = bool(changed) and not self.has_halted and self.at in (changed[1], self.count)
        self.has_halted |= is_due
        if is_due and self.before:
            self.before()
        result = super().__call__(execute, sql, params, many, context)
        if is_due and self.after:
            self.after()
        return result


class Sender:
    def __init__(self, people, names):
        self.people, self.names, self.threads = people, names, ThreadPoolExecutor(THREADS)

    def close(self):
        everyone = threading.Barrier(THREADS)

        def disconnect(_number):
            everyone.wait(TIMEOUT_SECONDS)
            connection.close()

        list(self.threads.map(disconnect, range(THREADS)))
        self.threads.shutdown()

    def in_turn(self, *requests):
        return [self._send(each, Watch()) for each in requests]

    def at_once(self, *requests):
        """Lets each read and check all that it does before its first lock or write, and then releases all."""
        ready = threading.Barrier(len(requests), timeout=TIMEOUT_SECONDS)

        def send(request):
            watch = Watch(before_writing=ready.wait)
            try:
                return self._send(request, watch)
            finally:
                if not watch.has_written:
                    ready.wait()

        sent = [self.threads.submit(send, each) for each in requests]
        errors = [each.exception(TIMEOUT_SECONDS) for each in sent]  # all end before any is reported
        assert not any(errors), "\n".join(map(str, filter(None, errors)))
        return [each.result() for each in sent]

    def overtaken(self, request, *others, at="before_writing"):
        """Halts a request at one of the points of a `Watch`, while the others run from start to end."""
        sent = []

        def overtake():
            sent.append(self.threads.submit(self.in_turn, *others))
            sent[0].exception(TIMEOUT_SECONDS)

        answer = self._send(request, Watch(**{at: overtake}))
        return [answer, *(sent[0].result() if sent else self.in_turn(*others))]

    def start(self, request, watch=None):
        """Sends a request from another thread, and returns the future of its answer."""
        return self.threads.submit(self._send, request, watch or Watch())

    def interrupted(self, request, other, at):
        """Halts a request after a statement, as `Halts` does, until the other has ended or waits for it.

        Returns both answers, or None if the request has no such statement.
        """
        sent = []

        def interrupt():
            sent.append(self.start(other))
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while wait(sent, 0.01).not_done and not connection.connection.execute(_WAITING_FOR_ME).rowcount:
                assert time.monotonic() < deadline

        try:
            answer = self._send(request, Halts(at, after=interrupt))
        finally:
            wait(sent, TIMEOUT_SECONDS)
        return [answer, sent[0].result(0)] if sent else None

    def read(self, person, path):
        """Gives what the API answers: an object, or the rows of a list."""
        found = self.people[person].api.get(f"/api/v1/{path}".format(**self.names), {"page_size": 200})
        assert found.status_code == 200, found.text
        return found.json().get("results", found.json())

    def _send(self, request, watch):
        if callable(request):
            with connection.execute_wrapper(watch):
                request()
            assert not watch.out_of_order, f"{request.__name__}: {watch.out_of_order}"
            return Answer(request.__name__, 200, "")
        name, method, path, *fields = request.format(**self.names).split()
        person, body = self.people[name], "&".join(fields)
        client = Client(raise_request_exception=False)  # a client serves one thread
        if path.startswith("/api/"):
            client.defaults |= person.api.defaults
        else:
            client.cookies.update(person.browser.cookies)
        with connection.execute_wrapper(watch):
            if body.startswith("file="):
                file = SimpleUploadedFile("sent.csv", parse_qs(body)["file"][0].encode())
                response = client.post(path, {"file": file})
            else:
                response = client.generic(method, path, body, "application/x-www-form-urlencoded")
        assert response.status_code < 500, f"{request}: {response.exc_info and response.exc_info[1]!r}"
        assert not watch.out_of_order, f"{request}: {watch.out_of_order}"
        return Answer(request, response.status_code, response.text[:300])
