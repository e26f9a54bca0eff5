"""The OpenAPI document, made from the routes."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from codeweft.contract import tool
from codeweft.serve.http.errors import Problem
from codeweft.serve.http.route import ANYONE, Json, Route
from codeweft.version import VERSION

_SCHEMAS = "#/components/schemas/"


def document(routes: Sequence[Route], base: str) -> Json:
    types = [Problem, *(each for route in routes for each in (route.takes, route.gives))]
    (problem, *rest), named = msgspec.json.schema_components(
        types, ref_template=_SCHEMAS + "{name}"
    )
    paths: dict[str, Json] = defaultdict(dict)
    for route, takes, gives in zip(routes, rest[::2], rest[1::2], strict=True):
        fields = named[takes["$ref"].removeprefix(_SCHEMAS)] if "$ref" in takes else None
        operation = {
            "operationId": route.handle.__name__,
            "summary": route.handle.__doc__,
            **_request(route, fields or tool.input_schema()),
            "responses": {
                str(route.status): {"description": "The answer.", **_content(gives)},
                "default": {"description": "Why there is no answer.", **_content(problem)},
            },
        }
        if route.scope != ANYONE:
            operation["security"] = [{"token": [route.scope]}]
        paths[route.path][route.method.lower()] = operation
    token = {"type": "http", "scheme": "bearer"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "codeweft", "version": VERSION},
        "servers": [{"url": base or "/"}],
        "paths": paths,
        "components": {"schemas": named, "securitySchemes": {"token": token}},
    }


def _request(route: Route, schema: Json) -> Json:
    fields, required = schema["properties"], schema.get("required", [])
    in_path = [name for name in fields if f"{{{name}}}" in route.path]
    parameters = [
        {
            "name": name,
            "in": "path" if name in in_path else "query",
            "required": name in required,
            "schema": fields[name],
        }
        for name in (in_path if route.has_body else fields)
    ]
    if not route.has_body:
        return {"parameters": parameters}
    body = schema | {
        "properties": {name: each for name, each in fields.items() if name not in in_path},
        "required": [name for name in required if name not in in_path],
    }
    return {"parameters": parameters, "requestBody": {"required": True, **_content(body)}}


def _content(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
