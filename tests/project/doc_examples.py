#!/usr/bin/env python3
"""Runs the examples in Markdown pages. docs/internals/development.md says how a page marks them.

    doc_examples.py ROOT [--needing WHAT]... [--lacking WHAT]... [PAGE...]

Each page runs from top to bottom in a folder of its own, with copies of the COPIED folders.
Without pages, it takes those of the README and docs/ that need exactly what --needing names
(sdl, box2d, parallel), and it skips them if any of that is lacking.
"""
import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Optional

PAGES_WITH_THEIR_OWN_TESTS = {
    "c-api.md",
    "jojo.md",
    "own-window.md",
}
COPIED = ["scenes", "tests/games"]
NEEDS = {
    "box2d": r"use: .*\bphysics\b|scenes/(sandbox|platformer)|--template (sandbox|platformer)",
    "sdl": r"tessera play|--screenshot",
    "parallel": r"\bparallel ",
}
# tests/meson.build has a test for each.
MIXES = [set(), {"sdl"}, {"box2d"}, {"box2d", "sdl"}, {"parallel"}]
SKIPPED = 77  # The status that meson takes for a skip.
PATIENCE_SECONDS = 60

FENCE = re.compile(r"^(?:<!-- ([^\n]*) -->\n)?( *)```(\w*)\n(.*?)^ *```$", re.M | re.S)
FILE_NAME = re.compile(r"(?:#|--|<!--) ([\w./-]+\.(?:yaml|lua|tmx))(?: -->)?\n")
CALLS_TESSERA = r"\btessera +[a-z-]"
LOOKS_COMPLETE = {
    "yaml": r"^(use|include|components|prefabs|entities|resources|events|systems):",
    "lua": r"^(return\b|test\()",
}


class Failure(Exception):
    pass


@dataclass
class Block:
    line: int
    note: str
    language: str
    text: str

    def is_example(self) -> bool:
        """Whether it must be run. The rest are fragments, and commands of other programs."""
        if self.language in ("console", "diff", "log") or FILE_NAME.match(self.text):
            return True
        patterns = {**LOOKS_COMPLETE, "sh": CALLS_TESSERA}
        any_kind = "|".join([r"^(\$ )?tessera ", *LOOKS_COMPLETE.values()])
        return re.search(patterns.get(self.language, any_kind), self.text, re.M) is not None

    def is_excused(self) -> bool:
        return self.note.startswith("not run: ")


def examples_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    blocks = [
        Block(text.count("\n", 0, match.start(4)), match[1] or "", match[3],
              re.sub(f"(?m)^{match[2]}", "", match[4]))
        for match in FENCE.finditer(text)
    ]
    return [block for block in blocks if block.is_example()]


def needs_of(page: Path) -> set[str]:
    text = "".join(block.text for block in examples_of(page) if not block.is_excused())
    needs = {need for need, sign in NEEDS.items() if re.search(sign, text)}
    if needs not in MIXES:
        sys.exit(f"{page.name} isn't run: no test takes pages that need {sorted(needs)}")
    return needs


def commands_of(text: str) -> Iterator[tuple[str, str, str]]:
    """Each command of a console block, with what is typed at it and what it prints."""
    before, *parts = re.split(r"(?m)^\$ ", text.replace("\\\n", ""))
    if before:
        raise Failure("a console block starts with '$ '")
    for part in parts:
        command, _, rest = part.partition("\n")
        typed = re.compile(r"(?m)^>>? (.*\n)")
        yield command, "".join(typed.findall(rest)), typed.sub("", rest)


def agrees(shown: str, printed: str) -> bool:
    lines = shown.splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)*" if line.strip() == "..." else re.escape(line) for line in lines)
    return re.fullmatch(pattern, printed) is not None


def compare(what: str, shown: str, printed: str) -> None:
    if not agrees(shown, printed):
        lines = difflib.unified_diff(shown.splitlines(), printed.splitlines(), "shown", "printed",
                                     lineterm="")
        raise Failure("\n".join([f"{what} printed something else", *lines]))


def without_figures(text: str) -> str:
    return re.sub(r" *\d+(\.\d+)?", " N", text)


def wait_until(done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not done() and time.monotonic() < deadline:
        time.sleep(0.01)


class Reader:
    """Does what a page says, as someone at a terminal would."""

    def __init__(self, home: Path) -> None:
        self.home = self.folder = home
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith("XDG_")}
        self.environment.update(HOME=str(home), SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        self.untried: list[Path] = []
        self.game: Optional["subprocess.Popen[bytes]"] = None
        self.log = home / ".log"
        self.log_read = 0

    def path_of(self, word: str) -> Path:
        return self.folder / word.replace("~", str(self.home))

    def follow(self, block: Block) -> None:
        named = FILE_NAME.match(block.text)
        if block.language == "console":
            self.converse(block)
        elif block.language == "sh":
            for command in block.text.replace("\\\n", "").splitlines():
                self.succeed(command)
        elif block.language == "log":
            self.expect_log(block.text)
        elif not named:
            raise Failure("this example isn't run: name its file in a comment on its first line")
        elif block.language == "diff":
            self.edit(self.folder / named[1], block.text[named.end():])
        else:
            self.write(self.folder / named[1], block.text)

    def converse(self, block: Block) -> None:
        for command, typed, shown in commands_of(block.text):
            status, printed = self.run(command, typed)
            self.untried = [path for path in self.untried if path.name not in command.split()]
            if block.note == "figures vary":
                shown, printed = without_figures(shown), without_figures(printed)
            compare(f"'{command}'", shown, printed)
            if (status != 0) != ("error: " in shown):
                raise Failure(f"'{command}' ended with status {status}")

    def succeed(self, command: str) -> None:
        status, printed = self.run(command)
        if status != 0:
            raise Failure(f"'{command}' ended with status {status}\n{printed}")

    def run(self, command: str, typed: str = "") -> tuple[int, str]:
        command = re.sub(r"\s+# .*", "", command)
        if re.fullmatch(r"cd \S+", command):
            self.folder = self.path_of(command[3:])
            return 0, ""
        if re.match(r"tessera (play |run .*--watch)", command):
            self.start_game(command)
            return 0, ""
        if "--replay" in command:
            self.stop_game()  # It may be making the recording.
        done = subprocess.run(["sh", "-c", command], cwd=self.folder, env=self.environment,
                              input=typed, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              encoding="utf-8", timeout=PATIENCE_SECONDS, check=False)
        return done.returncode, done.stdout

    def start_game(self, command: str) -> None:
        """A watching run renews the editor files, which shows that it is ready for an edit."""
        self.stop_game()
        scene = self.path_of(command.split()[2])
        self.succeed(f"tessera editor '{scene}'")
        sign = (scene if scene.is_dir() else scene.parent) / ".tessera" / "tessera.lua"
        sign.unlink()
        with self.log.open("wb") as log:
            self.game = game = subprocess.Popen(["sh", "-c", "exec " + command], cwd=self.folder,
                                                env=self.environment, stdin=subprocess.DEVNULL,
                                                stdout=subprocess.DEVNULL, stderr=log)
        self.log_read = 0
        wait_until(lambda: sign.exists() or game.poll() is not None)

    def stop_game(self) -> None:
        game, self.game = self.game, None
        if game:
            game.terminate()
            if game.wait() != 0:
                raise Failure(f"the game ended with status {game.returncode}\n{self.unread_log()}")

    def unread_log(self) -> str:
        return self.log.read_text(encoding="utf-8")[self.log_read:]

    def expect_log(self, shown: str) -> None:
        if not self.game:
            raise Failure("no game is running to print this")
        game = self.game
        wait_until(lambda: self.unread_log().count("\n") >= shown.count("\n")
                   or game.poll() is not None)
        printed = self.unread_log()
        compare("the game", shown, printed)
        self.log_read += len(printed)

    def save(self, path: Path, text: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.home / ".draft"
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)

    def write(self, path: Path, text: str) -> None:
        if path in self.untried:
            self.try_files()
        self.save(path, text)
        self.untried.append(path)

    def edit(self, path: Path, diff: str) -> None:
        text = path.read_text(encoding="utf-8")
        for part in diff.split(" ...\n"):
            old, new = ("".join(line[1:] + "\n" for line in part.splitlines() if line[:1] != other)
                        for other in "+-")
            if text.count(old) != 1:
                raise Failure(f"{path.name} has this {text.count(old)} times, not once:\n{old}")
            text = text.replace(old, new)
        self.save(path, text)

    def try_files(self) -> None:
        """With or without a command, each scene and test must run, and each script be used."""
        for path in self.untried:
            if path.suffix == ".yaml":
                self.succeed(f"tessera run '{path}' --ticks 3")
            elif path.name.endswith("_test.lua"):
                self.succeed(f"tessera test '{path}'")
            elif not any(path.name in scene.read_text(encoding="utf-8")
                         for scene in path.parent.glob("*.yaml")):
                raise Failure(f"{path.name} isn't run: no scene beside it lists it")
        self.untried = []


def run_page(root: Path, page: Path) -> int:
    """Returns how many examples it ran."""
    count = line = 0
    with tempfile.TemporaryDirectory(prefix="tessera-docs-") as home:
        for folder in COPIED:
            if (root / folder).is_dir():
                shutil.copytree(root / folder, Path(home) / folder)
        reader = Reader(Path(home))
        try:
            for block in examples_of(page):
                line = block.line
                if block.is_excused():
                    print(f"{page.name}:{line}: {block.note}")
                else:
                    reader.follow(block)
                    count += 1
            reader.stop_game()
            reader.try_files()
        except (Failure, OSError, subprocess.TimeoutExpired) as failure:
            raise Failure(f"{page.name}:{line}: {failure}".replace(home + "/", "")) from None
        finally:
            if reader.game:
                reader.game.kill()
                reader.game.wait()
    return count


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("root", type=Path)
    parser.add_argument("pages", type=Path, nargs="*")
    parser.add_argument("--needing", choices=NEEDS, action="append", default=[])
    parser.add_argument("--lacking", choices=NEEDS, action="append", default=[])
    options = parser.parse_args()
    pages = options.pages or [
        page for page in [options.root / "README.md", *sorted(options.root.glob("docs/**/*.md"))]
        if page.name not in PAGES_WITH_THEIR_OWN_TESTS and needs_of(page) == set(options.needing)
    ]
    lacked = " and ".join(need for need in options.needing if need in options.lacking)
    if lacked:
        print(f"skipped, for lack of {lacked}:", *(page.name for page in pages))
        return SKIPPED
    total = failures = 0
    for page in pages:
        try:
            count = run_page(options.root, page)
            print(f"{page.name}: ran {count}")
            total += count
        except Failure as failure:
            print(str(failure).rstrip())
            failures += 1
    if not total and not failures:
        print("no example was run")
    return 0 if total and not failures else 1


if __name__ == "__main__":
    sys.exit(main())
