"""An OpenAI-compatible server on loopback, whose answers a test chooses."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    """`body` is sent as it is, for a provider whose answers are not shaped as OpenAI's."""

    content: str | None = ""
    status: int = 200
    finish_reason: str = "stop"
    usage: bool = True
    prompt_tokens: int = 100
    completion_tokens: int = 20
    choices: bool = True
    headers: dict = field(default_factory=dict)
    trickle: bool = False
    body: dict | None = None


def move(command, *args, message=""):
    return json.dumps({"command": command, "args": args, "message": message})


def signal(intent="neutral", sentiment=0, probe=False):
    return json.dumps({"intent": intent, "sentiment": sentiment, "probe": probe})


PRICES = {"input_price": 1, "output_price": 5}


def billing(reply_to, bytes_a_token=4):
    """Bills each prompt by its size, and each reply at its limit, which it keeps to."""

    def respond(request):
        reply, limit = reply_to(request), request["max_tokens"]
        assert len(reply.encode()) <= limit * bytes_a_token
        size = sum(len(message["content"].encode()) for message in request["messages"])
        return Answer(reply, prompt_tokens=size // bytes_a_token, completion_tokens=limit)

    return respond


class StubModel(ThreadingHTTPServer):
    """`respond` takes a request's body, and gives the reply's text or an `Answer`."""

    daemon_threads = True
    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reset()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def reset(self):
        self.requests, self.last_headers = [], None
        self.respond = lambda request: move("look")

    def answer_with(self, *answers):
        """These answers in turn, and then the last one for ever."""
        left = list(answers)
        self.respond = lambda request: left.pop(0) if len(left) > 1 else left[0]

    def handle_error(self, request, client_address):
        """Tests kill clients on purpose."""

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request["authorization"] = self.headers.get("Authorization")
        self.server.last_headers = self.headers
        self.server.requests.append(request)
        answer = self.server.respond(request)
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        body = json.dumps(answer.body or _body(request, answer)).encode()
        self.send_response(answer.status)
        for name, value in {"Content-Type": "application/json", **answer.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body) + 600 * answer.trickle))
        self.end_headers()
        with suppress(OSError):
            for _ in range(600 * answer.trickle):
                self.wfile.write(b" ")
                time.sleep(0.1)
            self.wfile.write(body)

    def log_message(self, *parts):
        pass


def _body(request, answer):
    if answer.status != 200:
        return {"error": {"message": answer.content, "type": "error", "code": answer.status}}
    message = {"role": "assistant", "content": answer.content}
    choices = [{"index": 0, "message": message, "finish_reason": answer.finish_reason}]
    body = {"id": "stub", "object": "chat.completion", "created": 1, "model": request["model"]}
    read, written = answer.prompt_tokens, answer.completion_tokens
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return body | {"choices": choices * answer.choices} | ({"usage": usage} if answer.usage else {})
