"""Validates YAML files against the schemas that editor settings in this folder give them."""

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


def invalid_enums(schema: object) -> Iterator[object]:
    """Editors hold to draft-07's advice that an enum has some values, and none twice."""
    valid = jsonschema.Draft7Validator({"minItems": 1, "uniqueItems": True})
    if isinstance(schema, dict):
        if not valid.is_valid(schema.get("enum")):
            yield schema["enum"]
        schema = list(schema.values())
    if isinstance(schema, list):
        for member in schema:
            yield from invalid_enums(member)


def problems(schema_path: Path, path: Path) -> Iterator[str]:
    schema = json.loads(schema_path.read_text(encoding="utf-8"))
    jsonschema.Draft7Validator.check_schema(schema)
    for values in invalid_enums(schema):
        yield f"{schema_path}: an enum is empty or repeats a value: {values}"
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
