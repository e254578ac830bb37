#!/usr/bin/env python3
"""declarations.py HEADER...: prints each declaration on one line, without its comments."""
import re
import sys
from pathlib import Path

for header in sys.argv[1:]:
    text = Path(header).read_text(encoding="utf-8")
    text = re.sub(r"/\*.*?\*/|#ifdef __cplusplus.*?#endif", "", text, flags=re.S)
    text = re.sub(r"(?m)^#.*|\bTESS_API\b", "", text)
    declaration = ""
    for piece in text.split(";")[:-1]:
        declaration += piece + ";"
        if declaration.count("{") == declaration.count("}"):
            print(" ".join(declaration.split()))
            declaration = ""
