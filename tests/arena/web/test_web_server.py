import socket
from concurrent.futures import ThreadPoolExecutor

from waitress.adjustments import Adjustments

from arena.web.server import _Connection


def test_the_loop_leaves_a_connection_alone_while_a_thread_writes_its_answer():
    ours, theirs = socket.socketpair()
    with ours, theirs, ThreadPoolExecutor(1) as loop:
        server = type("Server", (), {"active_channels": {}})
        connection = _Connection(server, ours, "nobody", Adjustments(), map={})
        connection.total_outbufs_len = 1
        with connection.outbuf_lock:
            assert not loop.submit(connection.writable).result()
        assert loop.submit(connection.writable).result()
