#!/usr/bin/env python3
"""Types at `tessera console` on a pseudo-terminal: completion, history and ~/.editrc."""
import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

PATIENCE_SECONDS = 30


def wait_for_editor(terminal: int) -> None:
    """Keys that are typed before the editor takes the terminal would be cooked by the system."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while termios.tcgetattr(terminal)[3] & termios.ICANON:
        if time.monotonic() > deadline:
            sys.exit("the line editor never started")
        time.sleep(0.01)


def expect(home: Path, keys: str, answer: str) -> None:
    terminal, console_end = pty.openpty()
    console = subprocess.Popen(
        ["tessera", "console", str(home)],
        stdin=console_end,
        stdout=console_end,
        stderr=console_end,
        env={"PATH": os.environ["PATH"], "HOME": str(home), "TERM": "dumb"},
    )
    try:
        wait_for_editor(terminal)
        os.write(terminal, keys.encode())
        shown = b""
        while answer.encode() not in shown:
            if not select.select([terminal], [], [], PATIENCE_SECONDS)[0]:
                sys.exit(f"{keys!r} should give {answer!r}, and gave {shown!r}")
            shown += os.read(terminal, 4096)
    finally:
        console.kill()
        console.wait()
        os.close(terminal)
        os.close(console_end)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "scene.yaml").write_text("resources: {Score: {points: int}}\n")
        expect(home, "world.Sco\t.points + 4000 + 321\n", "4321")
        expect(home, "\x10 + 1000\n", "5321")  # Ctrl-P recalls the last console's line.
        (home / ".editrc").write_text('bind -s ^G "111 * 9"\n')
        expect(home, "\x07\n", "999")


if __name__ == "__main__":
    main()
