"""Makes the platformer's images, and its and the swarm's sounds and music.

Run it as: python3 tools/platformer_assets. It needs oggenc, from Debian's vorbis-tools.
"""

from pathlib import Path

import characters
import landscape
import letters
import music
import props
import sounds

GAME = Path(__file__).resolve().parents[2] / "scenes" / "platformer"
SWARM = GAME.parent / "swarm"


def write(path: Path, data: bytes) -> None:
    """Leaves an unchanged file alone, so that a running game doesn't reload it."""
    if not path.exists() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def main() -> None:
    images = characters.images() | props.images() | landscape.images() | letters.images()
    for name, image in images.items():
        write(GAME / "images" / f"{name}.png", image.png())
    for name, samples in sounds.sounds().items():
        write(GAME / "sounds" / f"{name}.wav", sounds.wav(samples))
    write(GAME / "music" / "meadow.ogg", music.ogg(music.meadow()))
    write(GAME / "music" / "dusk.ogg", music.ogg(music.dusk()))
    for name, samples in sounds.swarm_sounds().items():
        write(SWARM / "sounds" / f"{name}.wav", sounds.wav(samples))
    write(SWARM / "sounds" / "music.ogg", music.ogg(music.swarm()))


if __name__ == "__main__":
    main()
