"""A loopback server that answers the few requests of `sync` as OpenSearch's API reference says, and fails on demand."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REJECTED = (429, "rejected_execution_exception")


def error(status, kind):
    return {"status": status, "error": {"type": kind, "reason": "as the test asked"}}


class SearchServer:
    """One index. `bulk_faults` answer the next bulk requests: a status, or "hang up" after doing the work.

    `item_faults` lists by URL the (status, type) that a page's next upserts meet.
    """

    def __init__(self):
        self.mapping, self.documents, self.url = None, {}, ""
        self.bulk_faults, self.item_faults, self.largest_bulk = [], {}, float("inf")
        self.bulks, self.authorization = [], None

    def answer(self, method, path, body):
        action = (method, path.partition("?")[0].removeprefix("/pages"))
        if action == ("PUT", ""):
            self.mapping = json.loads(body)["mappings"]
        elif action == ("POST", "/_bulk"):
            return self._bulk(body)
        elif self.mapping is None:
            return 404, error(404, "index_not_found_exception")
        elif action == ("GET", "/_mapping"):
            return 200, {"pages": {"mappings": self.mapping}}
        elif action == ("PUT", "/_mapping"):
            self.mapping |= json.loads(body)
        elif action == ("GET", "/_count"):
            return 200, {"count": len(self.documents)}
        elif action == ("POST", "/_delete_by_query"):
            kept = json.loads(body)["query"]["bool"]["must_not"]["term"]["snapshot"]
            dropped = [self.documents.pop(id_) for id_, d in list(self.documents.items()) if d["snapshot"] != kept]
            return 200, {"total": len(dropped), "deleted": len(dropped), "failures": [], "timed_out": False}
        return 200, {"acknowledged": True}

    def _bulk(self, body):
        fault = self.bulk_faults.pop(0) if self.bulk_faults else None
        if len(body) > self.largest_bulk:
            return 413, None
        if isinstance(fault, int):
            return fault, error(fault, "circuit_breaking_exception")
        lines, items = map(json.loads, body.splitlines()), []
        for line in lines:
            [(op, target)] = line.items()
            if op == "delete":
                items.append({op: {"status": 200 if self.documents.pop(target["_id"], None) else 404}})
            elif faults := self.item_faults.get((document := next(lines))["url"]):
                items.append({op: error(*faults.pop(0))})
            else:
                self.documents[target["_id"]] = document
                items.append({op: {"status": 201}})
        self.bulks.append(len(items))
        return fault or 200, {"errors": any("error" in item.get("index", ()) for item in items), "items": items}


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        search, body = self.server.search, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Authorization") != search.authorization:
            status, answer = 401, None
        else:
            status, answer = search.answer(self.command, self.path, body)
        if status != "hang up":
            self.send_response_only(status)
            if status == 429:
                self.send_header("Retry-After", "7")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode() if answer else b"")

    do_GET = do_PUT = do_POST = respond


@contextmanager
def search_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.search = search = SearchServer()
        search.url = f"http://127.0.0.1:{server.server_port}/pages"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield search
        finally:
            server.shutdown()
