#!/usr/bin/env python3
"""Prints where a dump differs from the one that a release gave.

A later release may add keys, such as a built-in component's new field, but no component or
resource.
"""
import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path


def differences(old: object, new: object, path: str, tolerance: float) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], f"{path}.{key}", tolerance)
            else:
                yield f"{path}.{key} is missing"
        if path.endswith((".components", ".resources")):
            yield from (f"{path}.{key} is new" for key in new if key not in old)
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"{path} had {len(old)} items and has {len(new)}"
        for index, (was, now) in enumerate(zip(old, new)):
            yield from differences(was, now, f"{path}[{index}]", tolerance)
    elif isinstance(old, float) and isinstance(new, float):
        if abs(old - new) > tolerance:
            yield f"{path} was {old} and is {new}"
    elif type(old) is not type(new) or old != new:
        yield f"{path} was {json.dumps(old)} and is {json.dumps(new)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released", type=Path)
    parser.add_argument("current", type=Path)
    parser.add_argument("--within", type=float, default=0, help="how far floats may differ")
    options = parser.parse_args()
    old = json.loads(options.released.read_bytes())
    new = json.loads(options.current.read_bytes())
    found = list(differences(old, new, "", options.within))
    for line in found[:20]:
        print(line)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
