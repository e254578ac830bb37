"""Things to collect, ride, push and avoid."""

import math

from canvas import INK, Canvas, sheet

STAR = "...W... ..WWW.. WWWWWWW .WWWWW. ..WWW.. .WW.WW."
HEART = ".RR.RR. RWRRRRR RRRRRRr .RRRRr. ..RRr.. ...r..."


def picture(width: int, height: int, text: str) -> Canvas:
    frame = Canvas(width, height)
    frame.stamp(1, 1, text)
    return frame.outlined()


def coin(across: float) -> Canvas:
    frame = Canvas(12, 12)
    frame.oval(6, 6, across, 5, "a")
    frame.oval(5.6, 5.6, across - 0.4, 4.5, "y")
    if across > 3:
        frame.stamp(5, 3, "Ya Ya Ya Ya Ya Ya")
    frame.box(round(7 - across), 4, 1, 2, "W")
    return frame.outlined("86503a")


def block(light: str, middle: str, dark: str) -> Canvas:
    frame = Canvas(16, 16)
    frame.box(1, 1, 14, 14, dark)
    frame.box(1, 1, 13, 13, light)
    frame.box(2, 2, 12, 12, middle)
    return frame.outlined()


def crate() -> Canvas:
    frame = block("w", "M", "m")
    frame.box(3, 3, 10, 10, "u")
    for x in (4, 7, 10):
        frame.box(x, 4, 2, 9, "m")
    for step in range(9):
        frame.box(3 + step, 11 - step, 2, 2, "M")
    return frame


def reward_box() -> Canvas:
    frames = [block("Y", "y", "a"), block("Y", "y", "a"), block("m", "u", "b")]
    for frame, lift in zip(frames, (0, 1)):
        frame.stamp(5, 6 - lift, STAR.replace("W", "a"))
        frame.stamp(4, 5 - lift, STAR)
    frames[2].stamp(4, 5, STAR.replace("W", "b"))
    return sheet(frames)


def plank() -> Canvas:
    frame = Canvas(16, 8)
    for y, color in enumerate("kwMMmuk"):
        frame.box(0, y, 16, 1, color)
    frame.box(15, 1, 1, 5, "u")
    frame.stamp(2, 3, "u.........u")
    return frame


def lift(turn: int) -> Canvas:
    frame = Canvas(48, 16)
    for x in (0, 16, 32):
        frame.paste(x, 0, plank())
    for x in (0, 43):
        frame.stamp(x, 0, "kkkkk kSSSk kSnsk ksssk ksssk knnnk kkkkk")
    for x in (10, 38):
        frame.stamp(x - 2, 7, "kssk .kk.")
        reach = (6, 4, 1)[turn]
        frame.box(x - reach, 9, 2 * reach, 1, "w")
    return frame


def treadmill(shift: int) -> Canvas:
    frame = Canvas(16, 16, wraps=True)
    frame.box(0, 0, 16, 16, INK)
    frame.box(0, 4, 16, 8, "n")
    for x in (0, 8):
        frame.stamp(x + 2 * shift, 1, "yyyynnnn aaaannnn")
        frame.stamp(x - 2 * shift, 13, "yyyynnnn aaaannnn")
        frame.oval(x + 4, 8, 3.2, 3.2, "S")
        frame.dot(x + (2, 5, 5, 2)[shift], (6, 6, 9, 9)[shift], "n")
        frame.box(x + 3, 7, 2, 2, "s")
    return frame


def ladder() -> Canvas:
    frame = Canvas(16, 16)
    for y in range(16):
        frame.stamp(1, y, "kMmk......kMmk")
    for y in (2, 10):
        frame.stamp(4, y, "kkkkkkkk MMMMMMMM mmmmmmmm kkkkkkkk")
    return frame


def cannon() -> Canvas:
    return picture(18, 16, """
        .............SS.
        ...SSSSSSSSS.Ss.
        ..SWWssssssSySs.
        .Sssssssssssyssk
        .sssssssssssassk
        ynssssssssssassk
        .nnsssssssnnann.
        ..nnnMMMMnnn.nn.
        ....MmuumM...nn.
        ...MmuMMumM.....
        ...MmuMMumM.....
        ...mmmuummm.....
        .uuummmmmmuuu...
        uuuuuuuuuuuuuu..
    """)


def missile(flame: str) -> Canvas:
    frame = Canvas(16, 10)
    frame.stamp(4, 1, """
        RR......... .RwwwwwRR.. .wWWWWwRRR. nwwwkwwRRRR
        nwwwwwwRRrr .ccccccrrr. .rcccccrr.. rr.........
    """)
    frame = frame.outlined()
    frame.stamp(0, 3, flame)
    return frame


def portal(turn: float) -> Canvas:
    frame = Canvas(20, 28)
    for x, y in frame.points():
        across, down = (x - 9.5) / 8.6, (y - 13.5) / 12.6
        radius = math.hypot(across, down)
        swirl = (math.atan2(down, across) / math.pi + 1.5 * radius + turn) % 1
        if radius < 1:
            frame.dot(x, y, "T" if radius > 0.85 else "xvVt"[int(swirl * 4)])
    frame.oval(10, 14, 1.4, 2, "W")
    return frame.outlined()


def flag(wave: float | None) -> Canvas:
    """With no wave, it hangs at the foot of its pole."""
    frame = Canvas(32, 32)
    frame.box(15, 4, 1, 26, "w")
    frame.box(16, 4, 1, 26, "c")
    frame.stamp(14, 1, ".Yy. Yyya .ya.")
    frame.stamp(12, 29, ".SSSSSs. Sssssssn")
    if wave is None:
        frame.stamp(17, 18, "SS.. SSS. SsS. SsSS SsSs ssSs s.s.")
        return frame.outlined()
    for x in range(12):
        top = 5 + x // 3 + round(math.sin(x * 0.6 - wave * math.tau) * min(x / 4, 1.2))
        height = 9 - 2 * (x // 3)
        frame.box(17 + x, top, 1, height, "R")
        frame.dot(17 + x, top + height - 1, "r")
    return frame.outlined()


def doorway(frame: Canvas, x: int, y: int, light: str, dark: str) -> None:
    """`y` is the centre of the arch."""
    for radius, color in ((10, "u"), (9, "M"), (7, dark), (5, light)):
        frame.oval(x, y, radius, radius, color)
        frame.box(x - radius, y, 2 * radius, frame.height - y, color)


def hollow_tree() -> Canvas:
    frame = Canvas(64, 80)
    for y in range(30, 80):
        half = 13 + max(0, y - 66) ** 2 // 30
        frame.box(32 - half, y, 2 * half, 1, "u")
        frame.box(34 - half, y, 2 * half - 8, 1, "m")
    for x, y in ((24, 46), (30, 42), (36, 47), (21, 55)):
        frame.box(x, y, 1, 7, "u")
    for shrink, color in ((0, "e"), (2, "g"), (7, "G")):
        for x, y, radius in ((15, 30, 13), (49, 30, 13), (32, 31, 11), (23, 17, 14), (41, 16, 14)):
            size = radius - shrink
            frame.oval(x - shrink / 2, y - shrink / 1.5, size, size - 1, color)
    doorway(frame, 32, 64, "k", "b")
    return frame.outlined()


def home() -> Canvas:
    frame = Canvas(64, 80)
    frame.box(43, 14, 6, 14, "s")
    frame.box(42, 12, 8, 3, "S")
    frame.oval(32, 50, 31, 30, "r")
    frame.oval(30, 47, 28, 26, "R")
    frame.pixels = {point: color for point, color in frame.pixels.items() if point[1] < 48}
    for x, y, radius in ((16, 36, 5), (32, 28, 4), (45, 38, 6), (29, 41, 3)):
        frame.oval(x, y, radius, radius * 0.8, "w")
    frame.box(11, 48, 42, 32, "c")
    frame.box(12, 51, 37, 29, "w")
    frame.box(4, 48, 56, 1, "c")
    for x in (13, 44):
        frame.stamp(x, 55, ".uuuuu. uYYuYYu uYyuyYu uuuuuuu uYyuyYu uyyuyyu .uuuuu.")
    doorway(frame, 32, 64, "Y", "y")
    return frame.outlined()


def sparkle(age: int) -> Canvas:
    frame = Canvas(16, 16)
    for ray in range(8):
        reach = (2 + 1.6 * age) * (0.7 if ray % 2 else 1)
        x, y = 8 + reach * math.cos(ray * math.tau / 8), 8 + reach * math.sin(ray * math.tau / 8)
        frame.oval(x, y, 1.6 - age / 4, 1.6 - age / 4, "Y" if ray % 2 else "W")
    return frame


def dust(age: int) -> Canvas:
    frame = Canvas(24, 8)
    for side in (-1, 1):
        radius = (2.5, 3, 2.2, 1.2)[age]
        frame.oval(12 + side * (4 + 2 * age), 6 - age * 0.7, radius, radius, "w")
    return frame


def images() -> dict[str, Canvas]:
    spent = HEART.translate(str.maketrans("RWr", "nsn"))
    return {
        "coin": sheet([coin(across) for across in (5, 4, 2.6, 1.4)]),
        "crate": crate(),
        "reward_box": reward_box(),
        "plank": plank(),
        "lift": sheet([lift(turn) for turn in range(3)]),
        "treadmill": sheet([treadmill(shift) for shift in range(4)]),
        "ladder": ladder(),
        "cannon": cannon(),
        "missile": sheet([missile("..o oyY oyY ..o"), missile("... .oY .oy ...")]),
        "portal": sheet([portal(step / 6) for step in range(6)]),
        "flag": sheet([flag(None)] + [flag(step / 4) for step in range(4)]),
        "hollow_tree": hollow_tree(),
        "home": home(),
        "heart": sheet([picture(9, 8, HEART), picture(9, 8, spent)]),
        "sparkle": sheet([sparkle(age) for age in range(4)]),
        "dust": sheet([dust(age) for age in range(4)]),
    }
