"""The quest's tiles. A terrain has a tile for each way in which its neighbours can lie."""

import math
from collections.abc import Callable

from canvas import INK, Canvas, mix, noise, sheet

COLUMNS = 16
GRASS, STONE = "6dbb58", "5d5a82"

# Clockwise from the top, as Tiled lists them. Bit n of a mask says that neighbour n is alike.
AROUND = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]


def tidy(mask: int) -> int:
    """A corner counts only with both of its sides."""
    for corner in (1, 3, 5, 7):
        if not (mask >> corner - 1 & 1 and mask >> (corner + 1) % 8 & 1):
            mask &= ~(1 << corner)
    return mask


MASKS = sorted({tidy(mask) for mask in range(256)})


def depth(mask: int, x: int, y: int, rounding: float) -> float:
    """How far a pixel is inside its terrain."""
    side_x, side_y = (1 if x > 7 else -1), (1 if y > 7 else -1)
    across, down = 8 - abs(x - 7.5), 8 - abs(y - 7.5)
    beside, above, corner = (
        mask >> AROUND.index(step) & 1 for step in ((side_x, 0), (0, side_y), (side_x, side_y))
    )
    if beside and above:
        return 8 if corner else math.hypot(across, down)
    if beside or above:
        return down if beside else across
    if max(across, down) > rounding:
        return min(across, down)
    return rounding - math.hypot(rounding - across, rounding - down)


def path(mask: int) -> Canvas:
    canvas = Canvas(16, 16)
    for x, y in canvas.points():
        inside = depth(mask, x, y, 8) - 1.4 * noise(x // 2, y // 2, 1)
        if inside > 1.6:
            canvas.dot(x, y, "d2ab72" if noise(x // 2, y, mask) < 0.05 else "e6c58a")
        elif inside > 0.6:
            canvas.dot(x, y, "c4a468")
    return canvas


def water(mask: int, phase: int) -> Canvas:
    canvas = Canvas(16, 16)
    for x, y in canvas.points():
        inside = depth(mask, x, y, 8)
        bank = 3.5 if y < 5 and not mask & 1 else 2
        if inside > bank + 1 + phase * noise(x // 3, y // 3):
            canvas.dot(x, y, "3c94dc" if inside > 5.5 else "56b4ea")
        elif inside > 0:
            canvas.dot(x, y, "c8f0ff" if inside > bank else "u" if inside > 1 else "3a4a48")
    for x, y in ((4, 6), (9, 11)):
        if depth(mask, x + 1, y, 8) > 4.5:
            canvas.box(x + phase, y, 3, 1, "8fd6f8")
    return canvas


def wall_top(mask: int) -> Canvas:
    canvas = Canvas(16, 16)
    for x, y in canvas.points():
        inside = depth(mask, x, y, 0)
        rim = "9aa0c4" if (x + y) % 8 else "s"
        canvas.dot(x, y, [INK, rim, rim, rim, "n", "302848"][min(int(inside), 5)])
    return canvas


def wall_face(seed: int) -> Canvas:
    canvas = Canvas(16, 16)
    for x, y in canvas.points():
        along = (x + y // 5 * 4) % 16
        color = mix("7c84ab", "4c4f78", y / 22 + 0.35 * noise(along // 8, y // 5, seed))
        if y % 5 == 4 or along % 8 == 7:
            color = "3a3658"
        canvas.dot(x, y, INK if y == 15 else mix(color, "ffffff", 0.12 * (y % 5 == 0)))
    return canvas


def grass(seed: int) -> Canvas:
    canvas = Canvas(16, 16)
    canvas.box(0, 0, 16, 16, GRASS)
    for tuft in range(seed):
        x, y = 1 + int(noise(seed, tuft) * 11), 1 + int(noise(tuft, seed, 9) * 12)
        for across, down in ((0, 0), (1, 1), (2, 0)):
            canvas.dot(x + across, y + down, "8ad268" if tuft % 2 else "56a450")
    return canvas


def floor(seed: int) -> Canvas:
    canvas = Canvas(16, 16)
    canvas.box(0, 0, 16, 16, "494668")
    slabs = [(0, 0, 15)] if seed % 2 else [(0, 0, 7), (8, 0, 7), (0, 8, 7), (8, 8, 7)]
    for x, y, size in slabs:
        color = mix(STONE, "6c6a94", noise(x, y, seed))
        canvas.box(x, y, size, size, color)
        canvas.box(x, y, size, 1, mix(color, "ffffff", 0.08))
    if seed == 3:
        canvas.stamp(6, 4, "n.... .n... .nn.. ...n. ...nn")
    return canvas


def stamped(x: int, y: int, picture: str) -> Canvas:
    canvas = Canvas(16, 16)
    canvas.stamp(x, y, picture)
    return canvas


def flowers(petal: str) -> Canvas:
    canvas = Canvas(16, 16)
    for x, y in ((2, 2), (10, 5), (4, 10)):
        canvas.stamp(x, y, ".W. WyW .W. .e.".replace("W", petal))
    return canvas


def bush() -> Canvas:
    canvas = Canvas(16, 16)
    canvas.oval(8, 9, 7, 6, "e")
    canvas.oval(7.5, 7.5, 6, 5, "g")
    leaves = "..GG...... .GG...GR.. .......r.. .R..GG.... .r......e. ...e..R... ......r..."
    canvas.stamp(3, 4, leaves)
    return canvas.outlined("1d3a3a")


def bridge() -> Canvas:
    canvas = Canvas(16, 16)
    for x in range(16):
        canvas.box(x, 0, 1, 16, "uMmm"[x % 4])
    for y in (0, 13):
        canvas.stamp(0, y, " ".join(color * 16 for color in "Mub"))
    return canvas


def filled(color: str) -> Canvas:
    canvas = Canvas(16, 16)
    canvas.box(0, 0, 16, 16, color)
    return canvas


def stairs() -> Canvas:
    canvas = Canvas(16, 16)
    for y in range(16):
        canvas.box(0, y, 16, 1, mix(INK, "b9c2dc" if y % 4 == 0 else "7c84ab", y / 18))
    return canvas


def carpet() -> Canvas:
    canvas = filled("8c2f52")
    for x in (1, 14):
        canvas.box(x, 0, 1, 16, "a")
    canvas.stamp(5, 5, "..rr.. .r..r. r.aa.r r.aa.r .r..r. ..rr..")
    return canvas


def terrain(name: str, draw: Callable[[int], Canvas]) -> dict[str, Canvas]:
    return {f"{name} {mask}": draw(mask) for mask in MASKS}


RAIL = "......Mm........ MMMMMMMmMMMMMMMM uuuuuuMmuuuuuuuu ......Mm........"
BONES = ".SSS...... SSSSS..... SkSkS...S. .SSS...SS. ......S... ....SS.... .....S...."

TILES = {
    **{f"grass {seed}": grass(seed) for seed in range(4)},
    **{f"floor {seed}": floor(seed) for seed in range(4)},
    **{f"face {seed}": wall_face(seed) for seed in range(4)},
    **{f"flowers {seed}": flowers(petal) for seed, petal in enumerate("WpVW")},
    "bush": bush(),
    "bridge": bridge(),
    "fence": stamped(0, 4, f"......MM {RAIL} {RAIL} ......mu").outlined("b"),
    "thicket": filled("24584a"),
    "stairs": stairs(),
    "carpet": carpet(),
    "bones": stamped(3, 4, BONES),
    **terrain("path", path),
    **terrain("wall", wall_top),
    **terrain("water", lambda mask: water(mask, 0)),
    **terrain("ripple", lambda mask: water(mask, 1)),
}
IDS = {name: number for number, name in enumerate(TILES)}


def images() -> dict[str, Canvas]:
    return {"tiles": sheet(list(TILES.values()), COLUMNS)}
