"""What stands in the quest's maps and is larger than a cell."""

from canvas import INK, Canvas, mix, noise


def tree(dark: str, middle: str, light: str) -> Canvas:
    canvas = Canvas(32, 40)
    canvas.box(13, 26, 6, 12, "u")
    canvas.box(13, 26, 2, 12, "m")
    canvas.box(11, 36, 10, 2, "u")
    canvas.box(13, 26, 6, 5, "b")
    boughs = ((16, 10, 9), (9, 15, 7), (23, 15, 7), (8, 22, 7), (24, 22, 7), (16, 21, 8))
    for x, y, radius in boughs:
        canvas.oval(x, y, radius, radius, dark)
        canvas.oval(x - 0.5, y - 1.5, radius - 1, radius - 1.5, middle)
        canvas.oval(x - 2, y - 3.5, radius - 4, radius - 5, light)
    for (x, y), color in list(canvas.pixels.items()):
        if color == middle and noise(x, y, 3) < 0.07:
            canvas.box(x, y, 2, 1, dark if y > 14 else light)
    return canvas.outlined("1d3a3a")


def house(roof: str) -> Canvas:
    canvas = Canvas(64, 64)
    canvas.box(9, 36, 46, 27, "w")
    canvas.box(9, 36, 46, 5, "c")
    canvas.box(9, 59, 46, 4, "s")
    for x in (9, 24, 38, 53):
        canvas.box(x, 36, 2, 23, "u")
    canvas.box(27, 45, 10, 18, "b")
    canvas.box(28, 46, 8, 17, "m")
    canvas.box(31, 46, 1, 17, "u")
    canvas.dot(34, 55, "y")
    for x in (13, 42):
        canvas.box(x, 44, 9, 9, "b")
        canvas.stamp(x + 1, 45, "YYYbYYy YYybYyy Yyybyyy bbbbbbb Yyybyyl yyybyll yylblll")
        canvas.stamp(x, 53, "gRgpgRgpg uuuuuuuuu")
    for y in range(10, 38):
        inset = 4 + max(0, 22 - y) // 2
        for x in range(inset, 64 - inset):
            color = mix(roof, "fff3dc", 0.25 if y % 4 == 2 else (37 - y) / 200)
            if y % 4 == 1 or (x + y // 4 * 3 + (y % 4 > 1) * 3) % 6 == 0:
                color = mix(roof, INK, 0.3)
            canvas.dot(x, y, color)
    canvas.stamp(44, 5, "SSSSSSS SkkkkkS SSSSSSS" + " .sSssn." * 3 + " .nnnnn." + " .ssSsn." * 3)
    return canvas.outlined()


def masonry(canvas: Canvas, x: int, y: int, width: int, height: int) -> None:
    canvas.box(x, y, width, height, "s")
    canvas.box(x, y, 2, height, "S")
    canvas.box(x + width - 2, y, 2, height, "n")
    for row in range(y + 3, y + height, 4):
        canvas.box(x, row, width, 1, "n")


def pillar() -> Canvas:
    canvas = Canvas(16, 32)
    masonry(canvas, 3, 8, 10, 20)
    masonry(canvas, 1, 27, 14, 4)
    masonry(canvas, 1, 6, 14, 4)
    canvas.box(1, 2, 14, 4, "S")
    return canvas.outlined()


def beacon() -> Canvas:
    canvas = Canvas(32, 40)
    masonry(canvas, 5, 31, 22, 8)
    canvas.box(5, 29, 22, 3, "S")
    masonry(canvas, 10, 14, 12, 17)
    canvas.oval(16, 10, 12, 7, "a")
    canvas.oval(15, 9, 11, 6, "y")
    canvas.oval(16, 7, 12, 4.5, "Y")
    canvas.oval(16, 7, 10, 3, "b")
    canvas.stamp(11, 6, ".kk.nk.kk. knkkkknkkk")
    canvas.stamp(14, 21, ".a.. .aa. ayya .aa.")
    return canvas.outlined()


def images() -> dict[str, Canvas]:
    return {
        "oak": tree("2c7a54", "4fb04f", "9be05a"),
        "elm": tree("1f5c50", "2f8558", "58b060"),
        "maple": tree("b5483a", "f0843c", "ffc45e"),
        "red_house": house("c8484e"),
        "blue_house": house("3f7fb8"),
        "pillar": pillar(),
        "beacon": beacon(),
    }
