"""Validates YAML files against the schemas that editor settings in this folder give them."""

import copy
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import jsonschema
import yaml


class EditorLoader(yaml.SafeLoader):
    """Reads as an editor does, by YAML 1.2, where `on` and `no` are text and keys are strings."""


def construct_bool(loader: EditorLoader, node: yaml.ScalarNode) -> object:
    text = str(loader.construct_scalar(node))
    return {"true": True, "false": False}.get(text.lower(), text)


def construct_map(loader: EditorLoader, node: yaml.MappingNode) -> dict[str, object]:
    return {str(key): value for key, value in loader.construct_mapping(node, deep=True).items()}


EditorLoader.add_constructor("tag:yaml.org,2002:bool", construct_bool)
EditorLoader.add_constructor("tag:yaml.org,2002:map", construct_map)


def schema_problems(schema_path: Path, schema: object) -> Iterator[str]:
    """By draft-07's own schema as editors have it, where an enum's values are some, and unique."""
    strict = copy.deepcopy(jsonschema.Draft7Validator.META_SCHEMA)
    strict["properties"]["enum"].update(minItems=1, uniqueItems=True)
    del strict["$id"]  # Or its references to itself would lead to the library's copy.
    for error in jsonschema.Draft7Validator(strict).iter_errors(schema):
        yield f"{schema_path}: {'.'.join(map(str, error.absolute_path))}: {error.message}"


def problems(schema_path: Path, path: Path) -> Iterator[str]:
    schema = json.loads(schema_path.read_text(encoding="utf-8"))
    yield from schema_problems(schema_path, schema)
    for document in yaml.load_all(path.read_bytes(), EditorLoader):
        for error in jsonschema.Draft7Validator(schema).iter_errors(document):
            yield f"{path}: {'.'.join(map(str, error.absolute_path))}: {error.message}"


def main() -> int:
    found: set[str] = set()
    checked = 0
    for settings in Path().rglob(".vscode/settings.json"):
        folder = settings.parent.parent
        for schema, files in json.loads(settings.read_bytes())["yaml.schemas"].items():
            for name in files:
                found.update(problems(folder / schema, folder / name))
                checked += 1
    for problem in sorted(found if checked else {"no file has a schema"}):
        print(problem)
    return 1 if found or not checked else 0


if __name__ == "__main__":
    sys.exit(main())
