"""Ground, water, plants and the layers of the distance, by day and at dusk."""

import math
from dataclasses import dataclass

from canvas import INK, Canvas, Color, mix, noise, sheet

WIDTH, HEIGHT = 384, 216  # The window, in drawn pixels.

# A ground tile's frame is the sum of its sides that are open to the air.
TOP, RIGHT, BOTTOM, LEFT = 1, 2, 4, 8

Shades = tuple[Color, Color, Color]  # Light to dark.


@dataclass(frozen=True)
class Theme:
    name: str
    night: bool
    grass: Shades
    soil: Shades
    water: Shades
    sky: Shades  # From the horizon up.
    cloud: Color
    mountain: Color
    forest: Color


MEADOW = Theme(
    "meadow", False,
    grass=("b5ec62", "62c24e", "2f8a52"), soil=("c48d5c", "a56c4a", "80503f"),
    water=("e8fbff", "55c3f0", "3a95dc"), sky=("fdf2d0", "a9e4f5", "58aef0"),
    cloud="ffffff", mountain="86aedc", forest="54a890",
)
DUSK = Theme(
    "dusk", True,
    grass=("8df0cd", "3cb5a6", "25707f"), soil=("75608f", "584775", "40335c"),
    water=("ffd0d8", "8a6cd0", "5c4aa8"), sky=("ffb088", "a8589c", "221c52"),
    cloud="e592a8", mountain="6c4890", forest="3a3068",
)


def earth(theme: Theme, x: int, depth: int) -> Color:
    """The color at a depth below the surface."""
    fringe = (5, 6, 6, 5, 4, 4, 5, 4)[x % 8]
    if depth < fringe:
        return INK if depth == 0 else theme.grass[0 if depth < 2 + (x % 8 in (1, 2, 6)) else 1]
    if depth == fringe:
        return theme.grass[2]
    return theme.soil[2 if depth == fringe + 1 else 1]


def ground(theme: Theme, sides: int, variant: int) -> Canvas:
    tile = Canvas(16, 16)
    tile.box(0, 0, 16, 16, theme.soil[1])
    for stone in range(3):
        x, y = 2 + int(noise(variant, stone) * 10), 1 + 5 * stone
        width = int(noise(stone, variant, 1) * 4)
        tile.box(x, y, width, 2 if width > 1 else 1, theme.soil[0])
        tile.box(x + 1, y + 2, width, 1 if width > 1 else 0, theme.soil[2])
    for side, shadow, edge in (
        (RIGHT, (13, 0, 2, 16), (15, 0, 1, 16)),
        (LEFT, (1, 0, 1, 16), (0, 0, 1, 16)),
        (BOTTOM, (1, 13, 14, 2), (0, 15, 16, 1)),
    ):
        if sides & side:
            tile.box(*shadow, theme.soil[2])
            tile.box(*edge, INK)
    if sides & TOP:
        for x, y in tile.points():
            if y < 8 and tile.pixels[x, y] != INK and earth(theme, x, y) != theme.soil[1]:
                tile.dot(x, y, earth(theme, x, y))
    round_corners(tile, sides)
    return tile


def round_corners(tile: Canvas, sides: int) -> None:
    for side, x, inward in ((LEFT, 0, 1), (RIGHT, 15, -1)):
        for end, y, downward in ((TOP, 0, 1), (BOTTOM, 15, -1)):
            if sides & side and sides & end:
                tile.dot(x + inward, y + downward, INK)
                for point in ((x, y), (x + inward, y), (x, y + downward)):
                    del tile.pixels[point]


def ramp(theme: Theme) -> Canvas:
    """Rises one tile over two. Its turf hangs into the tiles below."""
    frame = Canvas(32, 32)
    for x, y in frame.points():
        depth = y - (16 - (x + 1) // 2)
        if depth >= 0 and (y < 16 or depth < 8):
            frame.dot(x, y, earth(theme, x, depth))
    return frame


def water(theme: Theme, shift: int) -> Canvas:
    tile = Canvas(16, 32, wraps=True)
    for x in range(16):
        top = 5 + round(1.2 * math.sin((x + 4 * shift) * math.tau / 16))
        for depth, color in zip((0, 1, 8), theme.water):
            tile.box(x, top + depth, 1, 32, color)
    tile.box(3 - 4 * shift, 9, 3, 1, theme.water[0])
    tile.box(9, 19 + shift % 2, 4, 1, theme.water[1])
    return tile


def foliage(frame: Canvas, theme: Theme, clumps: list[tuple[int, int, int]]) -> None:
    for share, color in zip((1, 0.82, 0.4), reversed(theme.grass)):
        for x, y, radius in clumps:
            gap = radius * (1 - share)
            frame.oval(x - gap * 0.5, y - gap * 0.8, radius * share, radius * share * 0.9, color)


def plants(theme: Theme) -> Canvas:
    """Flowers, toadstools, a bush and a tree, each standing on the bottom of its frame."""
    flowers, toadstools, bush, tree = (Canvas(48, 64) for _ in range(4))
    for x, height, petal in ((16, 4, "W"), (22, 7, "V" if theme.night else "R"), (28, 3, "p")):
        flowers.box(x + 1, 64 - height, 1, height, theme.grass[2])
        flowers.dot(x + 2, 62, theme.grass[1])
        flowers.stamp(x, 61 - height, ".#. #y# .#.".replace("#", petal))
    caps = str.maketrans("Rr", "Tt" if theme.night else "Rr")
    toadstools.stamp(17, 56, """
        ..RRRR........ .RWRRRR....... RRRRRWRr...... rRWRRRrr..RRR. .rrrrrr..RWRRr
        ...wc....rrrrr ...wc......w.. ...wc......w..
    """.translate(caps))
    foliage(bush, theme, [(24, 58, 8), (15, 62, 6), (33, 62, 6)])
    tree.box(21, 30, 6, 34, theme.soil[2])
    tree.box(22, 30, 3, 34, theme.soil[0])
    tree.box(19, 62, 10, 2, theme.soil[2])
    foliage(tree, theme, [(24, 15, 13), (13, 27, 11), (35, 27, 11), (24, 31, 10)])
    for x, y in ((14, 29), (27, 17), (33, 31), (22, 34)):
        tree.stamp(x, y, "YY Yy" if theme.night else "pR Rr")
    edge = mix(theme.grass[2], INK, 0.55)
    return sheet([flowers, toadstools.outlined(), bush.outlined(edge), tree.outlined(edge)])


def sky(theme: Theme) -> Canvas:
    layer = Canvas(WIDTH, HEIGHT)
    for x, y in layer.points():
        band = min((y + 2 * ((x + y) % 2)) // 10, 16) / 8
        start, end = (2, 1) if band < 1 else (1, 0)
        layer.dot(x, y, mix(theme.sky[start], theme.sky[end], band if band < 1 else band - 1))
    if theme.night:
        for star in range(70):
            x, y = int(noise(star, 1) * WIDTH), int(noise(star, 2) * 95)
            layer.stamp(x, y, "V" if star % 3 else "w" if star % 4 else ".V. VWV .V.")
    for x, y in layer.points():
        for radius in (27, 21):
            if math.hypot(x - 299.5, y - 45.5) < radius:
                layer.dot(x, y, mix(layer.pixels[x, y], "fff6d8", 0.16))
    layer.oval(300, 46, 15, 15, "fff8d8")
    if theme.night:
        for x, y, radius in ((295, 41, 3), (305, 50, 4), (294, 53, 2)):
            layer.oval(x, y, radius, radius, "ecdcc0")
    return layer


def clouds(theme: Theme) -> Canvas:
    layer = Canvas(WIDTH, 100, wraps=True)
    for x, y, size in ((40, 52, 9), (135, 26, 6), (215, 74, 11), (325, 88, 6)):
        cloud = Canvas(8 * size, 2 * size)
        for lift, color in ((0, mix(theme.cloud, theme.sky[1], 0.5)), (2, theme.cloud)):
            for along, radius in ((1.5, 0.7), (2.6, 1.1), (3.9, 1.45), (5.3, 0.9), (6.3, 0.55)):
                centre = 2 * size - radius * size * 0.3
                cloud.oval(along * size - lift / 2, centre - lift, radius * size,
                           radius * size * 0.85 - lift / 2, color)
        cloud.box(size, 2 * size - 2, 6 * size - 2, 2, mix(theme.cloud, theme.sky[1], 0.5))
        layer.paste(x - 4 * size, y - 2 * size, cloud)
    return layer


def mountains(theme: Theme) -> Canvas:
    layer = Canvas(WIDTH, 150, wraps=True)
    for peak, top in ((120, 34), (300, 28), (50, 8), (205, 18), (350, 46)):
        for y in range(top, 150):
            half = round((y - top) * 1.1 + 1.5 * math.sin(y / 3 + peak)) + 1
            ridge = round(3 * math.sin((y - top) / 4) + (y - top) / 5)
            for x in range(-half, half + 1):
                snowy = y < 32 + 3 * math.sin(x * 0.7) + top / 4
                color = mix(theme.mountain, theme.cloud, 0.8) if snowy else theme.mountain
                color = mix(color, theme.sky[2 if x > ridge else 0], 0.2)
                layer.dot(peak + x, y, mix(color, theme.sky[0], min(y // 10, 9) / 16))
    return layer


def forest(theme: Theme) -> Canvas:
    layer = Canvas(WIDTH, 130, wraps=True)
    for row, haze in enumerate((0.55, 0.25, 0.0)):
        color = mix(theme.forest, mix(theme.sky[1], theme.sky[0], 0.4), haze)
        for x in range(WIDTH):
            angle = x * math.tau / WIDTH
            top = round(32 + 23 * row + 8 * math.sin(2 * angle + 2 * row) + 4 * math.sin(5 * angle))
            layer.box(x, top, 1, 130 - top, color)
            if x % 6 == 0 and noise(x, row) < 0.45:
                height = 10 + 4 * row + int(noise(row, x, 3) * 8)
                for y in range(height + 4):
                    half = y // 4 + y % 4 // 2
                    layer.box(x - half, top - height + y, 2 * half + 1, 1, color)
    return layer


def images() -> dict[str, Canvas]:
    result = {}
    for theme in (MEADOW, DUSK):
        tiles = [ground(theme, sides, variant) for variant in range(4) for sides in range(16)]
        for name, image in {
            "ground": sheet(tiles),
            "ramp": ramp(theme),
            "water": sheet([water(theme, shift) for shift in range(4)]),
            "plants": plants(theme),
            "sky": sky(theme),
            "clouds": clouds(theme),
            "mountains": mountains(theme),
            "forest": forest(theme),
        }.items():
            result[f"{theme.name}/{name}"] = image
    return result
