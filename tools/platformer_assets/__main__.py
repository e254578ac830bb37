"""Makes the platformer's images and sounds: python3 tools/platformer_assets"""

from pathlib import Path

import characters
import landscape
import letters
import props
import sounds

GAME = Path(__file__).resolve().parents[2] / "scenes" / "platformer"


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


if __name__ == "__main__":
    main()
