"""Makes the images, maps, sounds and music of the platformer, the swarm and the quest.

Run it as: python3 tools/assets [GAME...]. It needs oggenc, from Debian's vorbis-tools.
"""

import sys
from pathlib import Path

import characters
import landscape
import letters
import music
import props
import quest_maps
import quest_scenery
import quest_sprites
import quest_tiles
import sounds
from canvas import Canvas

SCENES = Path(__file__).resolve().parents[2] / "scenes"

Files = dict[str, bytes]


def image_files(images: dict[str, Canvas]) -> Files:
    return {f"images/{name}.png": image.png() for name, image in images.items()}


def sound_files(effects: dict[str, sounds.Samples]) -> Files:
    return {f"sounds/{name}.wav": sounds.wav(samples) for name, samples in effects.items()}


def platformer() -> Files:
    images = characters.images() | props.images() | landscape.images() | letters.images()
    return image_files(images) | sound_files(sounds.sounds()) | {
        "music/meadow.ogg": music.ogg(music.meadow()),
        "music/dusk.ogg": music.ogg(music.dusk()),
    }


def swarm() -> Files:
    return sound_files(sounds.swarm_sounds()) | {"sounds/music.ogg": music.ogg(music.swarm())}


def quest() -> Files:
    images = quest_sprites.images() | quest_scenery.images() | quest_tiles.images()
    images["letters"] = letters.both_cases()
    return image_files(images) | sound_files(sounds.quest_sounds()) | quest_maps.files() | {
        "music/vale.ogg": music.ogg(music.vale()),
        "music/crypt.ogg": music.ogg(music.crypt()),
    }


def write(path: Path, data: bytes) -> None:
    """Leaves an unchanged file alone, so that a running game doesn't reload it."""
    if not path.exists() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def main() -> None:
    games = {"platformer": platformer, "swarm": swarm, "quest": quest}
    for game in sys.argv[1:] or games:
        if game not in games:
            sys.exit(f"unknown game '{game}'; the games are {', '.join(games)}")
        for name, data in games[game]().items():
            write(SCENES / game / name, data)


if __name__ == "__main__":
    main()
