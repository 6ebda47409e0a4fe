"""A mock of OpenAI's chat API, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


def said(text, finish="stop", refusal=None, logprobs=None):
    message = {"role": "assistant", "content": text, "refusal": refusal}
    return (
        200,
        {"choices": [{"index": 0, "message": message, "finish_reason": finish, "logprobs": logprobs}]},
        {},
    )


def failure(status, code=None, message="no", param=None, **headers):
    return status, {"error": {"message": message, "code": code, "param": param}}, headers


def in_turn(*replies):
    remaining = iter(replies)
    return lambda _: next(remaining)


@contextmanager
def chat_server(reply):
    """`reply(sentence)` gives a status, a body and headers, or else an iterator of the raw bytes to send.

    The server notes each request's key and body, and its headers.
    """
    server = SimpleNamespace(reply=reply, requests=[], headers=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(body | {"key": self.headers["Authorization"]})
            server.headers.append(dict(self.headers))
            reply = server.reply(body["messages"][-1]["content"])
            if not isinstance(reply, tuple):
                self.wfile.writelines(reply)
                return
            status, answer, headers = reply
            content = json.dumps(answer).encode()
            self.send_response(status)
            for name, value in (
                headers | {"Content-Type": "application/json", "Content-Length": len(content)}
            ).items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.handle_error = lambda *_: None  # a client that timed out has gone
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        server.url = f"http://127.0.0.1:{http.server_port}/v1"
        server.asked = lambda: [request["messages"][-1]["content"] for request in server.requests]
        try:
            yield server
        finally:
            http.shutdown()
