"""A static host on loopback, with the habits of real ones. A test may change them as it goes."""

import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

PREFIX = "/course/losses"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        _, _, path, query, _ = urlsplit(self.path)
        target = host.redirect(path)
        if host.is_failing(path):
            self.send_error(503)
        elif target != path:
            self.send_response(308)
            self.send_header("Location", target + (query and f"?{query}"))
            self.end_headers()
        elif path == "/course.html":
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(host.course_page.encode())
        elif path.startswith(PREFIX):
            super().do_GET()
        else:
            self.send_error(404)

    def translate_path(self, path):
        file = self.server.folder / urlsplit(path).path.removeprefix(PREFIX).strip("/")
        return str(file / "index.html" if file.is_dir() else file)

    def guess_type(self, path):
        return self.server.types.get(Path(path).suffix) or super().guess_type(path)

    def end_headers(self):
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder = folder
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + PREFIX
        self.headers = {}
        self.types = {}  # By a file's ending.
        self.redirect = lambda path: path
        self.is_failing = lambda path: False
        self.course_page = ""

    def handle_error(self, *_):
        """A page that is closed drops its connections."""


@contextmanager
def static_host(folder):
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever).start()
        try:
            yield host
        finally:
            host.shutdown()
