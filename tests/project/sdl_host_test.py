#!/usr/bin/env python3
"""sdl_host_test.py ROOT PROGRAM: plays the starter game in examples/sdl_host.c, on an X server of
its own, and checks that the guide quotes that file truly. Each wait is for a condition."""
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

WIDTH = 800
BACKGROUND, HERO, COIN, WHITE, RED = 0x1E1B34, 0x6EE7B7, 0xFCD34D, 0xFFFFFF, 0xFF0000


def row_of(screen: Path, y: int) -> list[int]:
    """The file is in XWD format: a header, a table of colors, and then the pixels."""
    with screen.open("rb") as file:
        header = struct.unpack(">20I", file.read(80))
        file.seek(header[0] + header[19] * 12 + 4 * WIDTH * y)
        return [pixel & 0xFFFFFF for pixel in struct.unpack(f"<{WIDTH}I", file.read(4 * WIDTH))]


def wait_for(what: str, game: "subprocess.Popen[bytes]", condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if game.poll() is not None or time.monotonic() > deadline:
            sys.exit(f"never saw {what}")
        time.sleep(0.01)


def edit(path: Path, old: str, new: str) -> None:
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def play(game: "subprocess.Popen[bytes]", scene: Path, screen: Path) -> None:
    def shows(x: int, y: int, color: int) -> Callable[[], bool]:
        return lambda: row_of(screen, y)[x] == color

    wait_for("the hero", game, shows(400, 300, HERO))
    wait_for("a coin", game, shows(520, 300, COIN))
    wait_for("the score", game, lambda: WHITE in row_of(screen, 22)[:200])
    subprocess.run(["xdotool", "mousemove", "10", "590", "keydown", "Right"], check=True)
    wait_for("the hero walk", game, lambda: HERO in row_of(screen, 300)[560:])
    subprocess.run(["xdotool", "keyup", "Right"], check=True)
    wait_for("the coin taken", game, shows(520, 300, BACKGROUND))
    edit(scene, "#1e1b34", "#ff0000")
    wait_for("the edit", game, shows(2, 598, RED))
    game.terminate()  # SDL makes that a request to close.
    assert game.wait(60) == 0


def check_guide(root: Path) -> None:
    source = (root / "examples/sdl_host.c").read_text()
    quotes = re.findall(r"```c\n(.*?)```", (root / "docs/guides/own-window.md").read_text(), re.S)
    assert quotes
    for quote in quotes:
        assert quote in source, f"the example doesn't have this:\n{quote}"


def main(root: Path, program: str, folder: Path) -> None:
    check_guide(root)
    scene = shutil.copytree(root / "scenes/starter", folder / "game") / "scene.yaml"
    font = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"))
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{WIDTH}x600x24"]
    command += ["-nolisten", "tcp", "-fbdir", str(folder)]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        assert server.stdout
        os.environ.update(
            DISPLAY=":" + server.stdout.readline().strip(),
            XDG_DATA_HOME=str(folder),
            SDL_VIDEODRIVER="x11",
            SDL_RENDER_DRIVER="software",
            SDL_FRAMEBUFFER_ACCELERATION="0",
            SDL_AUDIODRIVER="dummy",
            LSAN_OPTIONS="detect_leaks=0",  # D-Bus leaks.
        )
        game = subprocess.Popen([program, scene, font])
        try:
            play(game, scene, folder / "Xvfb_screen0")
        finally:
            game.kill()
            game.wait()
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2], Path(scratch))
