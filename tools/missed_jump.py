#!/usr/bin/python3
"""Records docs/images/missed_jump.gif by playing the platformer on an X server of its own.

    tools/missed_jump.py TESSERA [OUTPUT]

It needs Debian's xvfb, xdotool and python3-pil. The keys are pressed in real time, so run it on a
quiet machine. It fails unless the fox does miss the jump, and then makes it.
"""
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
WIDTH, HEIGHT = 720, 405
FRAME_SECONDS = 0.07
COLORS = 96
MOST_BYTES = 2_000_000
POND_END = 1344

SET_THE_SCENE = """
for e in world:each{"Jump"} do fox = e end
for e in world:each{"Patrol"} do if e.Position.x < 1300 then e:destroy() end end
fox.Position.x, fox.Position.y = 820, 540
"""


class Film:
    """Takes frames from the file in which Xvfb keeps its screen."""

    def __init__(self, screen: Path) -> None:
        self.screen = screen
        self.frames: list[Image.Image] = []

    def grab(self) -> Image.Image:
        data = self.screen.read_bytes()
        header = struct.unpack(">20I", data[:80])
        pixels = data[header[0] + 12 * header[19]:]
        return Image.frombytes("RGB", (WIDTH, HEIGHT), pixels, "raw", "BGRX")

    def roll(self, seconds: float) -> None:
        began = time.monotonic()
        for frame in range(1, round(seconds / FRAME_SECONDS) + 1):
            self.frames.append(self.grab())
            time.sleep(max(0.0, began + frame * FRAME_SECONDS - time.monotonic()))

    def write(self, path: Path) -> None:
        """One palette for all, and no dithering, so that what stands still costs nothing."""
        samples = self.frames[::8]
        sheet = Image.new("RGB", (WIDTH, HEIGHT * len(samples)))
        for index, frame in enumerate(samples):
            sheet.paste(frame, (0, HEIGHT * index))
        palette = sheet.quantize(COLORS, Image.FASTOCTREE)
        first, *rest = [frame.quantize(palette=palette, dither=Image.Dither.NONE)
                        for frame in self.frames]
        first.save(path, save_all=True, append_images=rest, loop=0,
                   duration=round(FRAME_SECONDS * 1000))


def xdotool(words: str) -> None:
    subprocess.run(["xdotool", *words.split()], check=True)


def ask(game: "subprocess.Popen[str]", lua: str) -> str:
    """Runs statements at the game's console, and returns the line that they print."""
    assert game.stdin and game.stdout
    game.stdin.write(lua + "\n")
    game.stdin.flush()
    return game.stdout.readline()


def miss_the_jump(film: Film) -> None:
    film.roll(0.3)
    xdotool("keydown Right")
    film.roll(0.35)
    xdotool("keydown space")
    film.roll(1.1)
    xdotool("keyup space key F8 keyup Right")
    film.roll(0.5)


def rewind_and_select(film: Film) -> None:
    xdotool("mousemove 705 373 mousedown 1")
    for x in range(690, 420, -24):
        xdotool(f"mousemove {x} 373")
        film.roll(FRAME_SECONDS)
    xdotool("mouseup 1")
    film.roll(0.4)
    xdotool("mousemove 360 220 click 1")
    film.roll(1)


def play(game: "subprocess.Popen[str]", film: Film, hero: Path) -> None:
    ask(game, SET_THE_SCENE + "step(200) print()")
    xdotool(f"search --name Fox windowsize --sync {WIDTH} {HEIGHT} windowmove --sync 0 0 "
            "windowfocus --sync mousemove 719 0")
    time.sleep(1)
    miss_the_jump(film)
    if float(ask(game, "fox.Position.x")) > POND_END:
        sys.exit("the fox didn't miss the jump")
    rewind_and_select(film)
    hero.write_text(hero.read_text().replace("speed: 990", "speed: 1400"))
    film.roll(0.5)
    xdotool("key l")
    film.roll(1.8)
    film.frames += film.frames[-1:] * 20
    if float(ask(game, "redo() print(fox.Position.x)")) < POND_END:
        sys.exit("the fox didn't make the jump")


def record(tessera: Path, folder: Path) -> Film:
    shutil.copytree(ROOT / "scenes" / "platformer", folder / "fox")
    film = Film(folder / "Xvfb_screen0")
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24",
                           "-fbdir", folder, "-nolisten", "tcp", "-noreset"],
                          stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            os.environ.update(DISPLAY=":" + server.stdout.readline().strip(),
                              SDL_VIDEODRIVER="x11", SDL_AUDIODRIVER="dummy",
                              XDG_DATA_HOME=str(folder))
            with subprocess.Popen([tessera, "play", ".", "--console", "--history", "4"],
                                  cwd=folder / "fox", stdin=subprocess.PIPE,
                                  stdout=subprocess.PIPE, text=True) as game:
                try:
                    play(game, film, folder / "fox" / "game" / "hero.yaml")
                finally:
                    game.terminate()
        finally:
            server.terminate()
    return film


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    output = Path(sys.argv[2]) if len(sys.argv) == 3 else ROOT / "docs/images/missed_jump.gif"
    with tempfile.TemporaryDirectory() as folder:
        record(Path(sys.argv[1]).resolve(), Path(folder)).write(output)
    if output.stat().st_size >= MOST_BYTES:
        sys.exit(f"{output} has {output.stat().st_size} bytes, which is too many")


if __name__ == "__main__":
    main()
