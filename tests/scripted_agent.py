"""A model on loopback that makes scripted tool calls, in the streaming formats of three APIs."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Call(NamedTuple):
    tool: str  # the end of its name, which each host prefixes in its own way
    arguments: dict


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)


def tools_of(body):
    """Each tool that a request offers, as its name and its namespace."""
    for tool in body.get("tools", []):
        inner = tool.get("functionDeclarations") or tool.get("tools")
        for each in inner or [tool]:
            yield each.get("name", ""), tool.get("name") if inner else None


def _anthropic(call, number):
    block = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["args"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def _openai(call, number):
    text = [{"type": "output_text", "text": "Done."}]
    item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": text}
    if call:
        item = {"call_id": f"call_{number}", "name": call["name"], "namespace": call["namespace"]}
        if isinstance(call["args"], str):
            item |= {"type": "custom_tool_call", "input": call["args"]}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call["args"])}
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{number}"}}


def _gemini(call, _):
    part = {"functionCall": {"name": call["name"], "args": call["args"]}} if call else {}
    content = {"role": "model", "parts": [part or {"text": "Done."}]}
    yield {"candidates": [{"content": content, "finishReason": "STOP"}]}


_FORMATS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _gemini}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        path = self.path.partition("?")[0]
        events = next((each for end, each in _FORMATS.items() if path.endswith(end)), None)
        if not events:
            return self.send_error(404)
        call, offered = None, list(tools_of(body))
        if offered:  # a request with no tools is the host's own, as for a title
            self.server.requests.append(body)
            if step := self.server.script and self.server.script.pop(0):
                fitting = (each for each in offered if each[0].endswith(step.tool))
                name, namespace = next(fitting, (step.tool, None))
                call = {"name": name, "namespace": namespace, "args": step.arguments}
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in events(call, len(self.server.requests)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *_):
        pass


@contextmanager
def scripted_agent(script):
    """Each step answers one request: a `Call`, or None to end the turn."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests = list(script), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
