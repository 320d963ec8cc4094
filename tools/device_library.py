"""Cuts the headers into definitions, and stores those in device/library, in C and in WGSL.

Usage: python tools/device_library.py. It needs a C preprocessor, `cc -E`, and pycparser.

All reading and rewriting of source text happens here, so that the package only selects and joins.
"""

import re

import c_to_wgsl
import numpy as np
from c_to_wgsl import HEADERS, LIBRARY

NOTICE = "# Made from the C headers by tools/device_library.py: change those, not this.\n"
GUARD = re.compile(r"#ifndef \w+\n#define \w+\n(.*)#endif\n", re.S)
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)
# An include, or a definition with the comment above it. This relies on clang-format's layout.
SNIPPET = re.compile(
    r"""^(?: \#include\ "(?P<include>[^"]*)"\n
       | (?:/\*(?P<comment>(?:[^*]|\*(?!/))*)\*/\n)?
         (?: D32_(?:FN|COLD)\ \w+\ (?P<function>\w+)\([^{;]*\{(?:[^\n]*\}\n|.*?^\}\n)
           | typedef\ struct\ \{.*?\}\ (?P<struct>\w+);\n
           | \#define\ \w+\ \\\n[^;]*^D32_TABLE\((?P<table>\w+),\ \w+\);\n
         )\n*
       )""",
    re.M | re.S | re.X,
)


def with_decimal_floats(text):
    """GLSL has no hexadecimal ones, nor has C++ before 17. Nine digits name any float32."""

    def decimal(literal):
        return np.format_float_scientific(float.fromhex(literal[1]), 8, unique=False) + "f"

    return re.sub(r"\b(0x[\da-f.]+p-?\d+)f\b", decimal, text)


def snippets_of(header):
    """The header's includes, its definitions, and the text between them, in order."""
    text, end = GUARD.sub(r"\1", header.read_text(encoding="utf-8"), count=1), 0
    for found in [*SNIPPET.finditer(text), None]:
        if between := text[end : found.start() if found else None].strip("\n"):
            yield {"text": f"{between}\n\n"}
        if not found:
            return
        end = found.end()
        if found["include"]:
            yield {"include": (header.parent / found["include"]).resolve()}
            continue
        snippet = {"name": found[found.lastgroup], "text": found[0], "comment": found["comment"]}
        if not found["function"]:
            snippet["is_global"] = True
        if found["struct"]:
            snippet["glsl"] = re.sub(
                r"typedef struct (\{.*?\}) (\w+);", r"struct \2 \1;", found[0], flags=re.S
            )
        yield snippet


def c_sections():
    """A section for each header that a device may need, named as its file is."""
    waiting = [HEADERS / name for name in ("library.h", "admit.h", "core/operators.h")]
    waiting += [*(HEADERS / "target" / "device").glob("*.h"), LIBRARY / "arrays.h"]
    # A device's own header stands in for target.h, and WGSL is translated.
    seen = {HEADERS / "target" / "target.h", HEADERS / "target" / "device" / "wgsl.h"}
    headers = {}
    for header in waiting:
        if header not in seen and header not in headers:
            headers[header] = [x for x in snippets_of(header) if x.get("include") not in seen]
            waiting += [x["include"] for x in headers[header] if "include" in x]

    def name_of(header):
        return header.relative_to(HEADERS if HEADERS in header.parents else LIBRARY).as_posix()

    for snippet in (x for snippets in headers.values() for x in snippets):
        if "include" in snippet:
            snippet["include"] = name_of(snippet["include"])
        else:
            snippet["text"] = with_decimal_floats(snippet["text"])
    return dict(sorted((name_of(header), snippets) for header, snippets in headers.items()))


def wgsl_sections(c):
    """Each definition gets the comment that it has in C."""
    comments = {x["name"]: x["comment"] for xs in c.values() for x in xs if x.get("comment")}

    def snippet(name, text):
        lines = comments.get(name, "").rstrip().replace("\n *", "\n").splitlines()
        return {"name": name, "text": "".join(f"//{line}\n" for line in lines) + f"{text}\n\n"}

    return {key: [snippet(*x) for x in found] for key, found in c_to_wgsl.sections().items()}


def as_toml(sections):
    """The keys are the fields of `Snippet`, in device/library/snippets.py."""
    names = {snippet.get("name") for snippets in sections.values() for snippet in snippets}
    lines = [NOTICE]
    for section, snippets in sections.items():
        for snippet in snippets:
            lines.append(f'[["{section}"]]')
            if name := snippet.get("name"):
                words = set(re.findall(r"\w+", COMMENT.sub("", snippet["text"])))
                snippet["uses"] = " ".join(sorted(words & names - {name}))
            lines += [
                f'{k} = "{snippet[k]}"' for k in ("include", "name", "uses") if snippet.get(k)
            ]
            lines += ["is_global = true"] * ("is_global" in snippet)
            lines += [f"{k} = '''\n{snippet[k]}'''" for k in ("text", "glsl") if k in snippet]
    return "\n".join(lines) + "\n"


def files():
    c = c_sections()
    return {"c.toml": as_toml(c), "wgsl.toml": as_toml(wgsl_sections(c))}


if __name__ == "__main__":
    for file, text in files().items():
        (LIBRARY / file).write_text(text, encoding="utf-8")
