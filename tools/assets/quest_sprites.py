"""The quest's people, monsters and items: one sheet of 16-pixel frames, eight to a row."""

import math

from canvas import INK, Canvas, sheet

HERO_FRONT = """
    ....RRRR.... ..RRRRRRRR.. .RRppRRRRRr. .RRrrrrrrRr. .RrbbbbbbrR. .RbwkwwkwbR.
    .rbwkwwkwbr. ..rpwwwwpr.. ..RRyyyyRR.. .wRttttttRw. ..rttaattr.. ...tttttt...
"""
HERO_BACK = """
    ....RRRR.... ..RRRRRRRR.. .RRppRRRRRr. .RRpRRRRRRr. .RRRRRRRRRr. .RRRRRRRRrr.
    .rRRRRRRRrr. ..rrrRRrrr.. ..RRRrrRRR.. .wRRRRRRRrw. ..RRRRRRrr.. ..rrrrrrrr..
"""
HERO_SIDE = """
    ...RRRRR.... ..RRRRRRRR.. .RRppRRRRRR. RRRRRRrrrrr. rRRRRrbbbbb. .RRRRbbwwkw.
    .rRRRrbwwkw. ..rrrrwpww.. ..RRRyyyy... .RRRRtwtt... .rRRrtwta... ..rrttttt...
"""
ELDER = """
    ...vvvv....y ..vVVvvv..ya .vVvvvvvx..m .vxxxxxxx..m .xWWccWWx..m .xckcckcx..m
    .xcccpccx..m ..WWWWWW...m .vWWWWWWvvcm .vvWWWWvvx.m .cvvWWvvx..m .vvvvvvvx..m
    .vvvvvvxx..m .xxxxxxxx..m
"""
FISHER = """
    ....yyyy.... ...yYYyyy... ...yddddy... .yyyyyyyyya. ..aaaaaaaa.. ..uckcckcu..
    ..uckcckcu.. ...cccccc... ..gwwwwwwg.. .cggGggggec. ..ggGgggge.. ...gggggg...
    ...nn..nn... ...bb..bb...
"""
SKELETON = """
    ...WWWWWW... ..WWWWWWWW.. ..WWWWWWWS.. ..WkkWWkkS.. ..WkRWWRkS.. ..WWWkkWWS..
    ...WWWWWS... ...WkWkWS... .W..SSSS..W. .SWWWSSWWWS. ....WWWW.... ...SWSSWS...
"""
BAT = [
    """
    x............x xx..v....v..xx xvx.vv..vv.xvx xvvxvvvvvvxvvx xvvvvYvvYvvvvx
    .xvxvvvvvvxvx. .x..vWvvWv..x. .....xxxx.....
    """,
    """
    .............. ....v....v.... ....vv..vv.... ...xvvvvvvx... .xxvvYvvYvvxx.
    xvvvvvvvvvvvvx xvvxvWvvWvxvvx xvx..xxxx..xvx x............x
    """,
]
CHEST_BASE = "uyuuuuyyuuuuyu mymmmmyymmmmym mymmmmmmmmmmym mymmmmmmmmmmym uauuuuuuuuuuau"
CHEST_LID = """
    .yMMMMMMMMMMy. MyMMMMMMMMMMyM mymmmmmmmmmmym mymmmmmmmmmmym mymmmmyymmmmym bbbbbbykbbbbbb
"""
CHEST_OPEN = """
    .yuuuuuuuuuuy. uyuuuuuuuuuuyu uybbbbbbbbbbyu bbbbbbbbbbbbbb ykkkkkkkkkkkky ykkkkkkkkkkkky
    ykkkkkkkkkkkky
"""
SIGN = """
    MMMMMMMMMMMM MmmmmmmmmmmM MmuumuuumumM MmmmmmmmmmmM MmuuumuummmM MmmmmmmmmmmM
    uuuuuuuuuuuu .....mu..... .....mu..... .....mu..... .....mu.....
"""
ITEMS = [
    """
    .........WW ........WWS .......WWS. ......WWS.. .y...WWS... .yy.WWS.... ..yyWS.....
    ...ya...... ..umaa..... .um..aa.... yu.........
    """,
    ".YYy........ Yy.yy....... y...yyyyyyyy yy.yaaaayaya .aaa....y.y. ........a.a.",
    "....gG... ...g.GG.. .RRgRR... RpRrRpR.. RRRrRRR.. .rRpRr... ..RRRr... ...rr....",
    """
    ...mm... ...Mm... ..SWWS.. ...SS... ..SWSS.. .SWRRRS. SRpRRRRS SRpRRRrS SRRRRrrS .SrrrrS.
    """,
    """
    .yyy...yyy. yRRRy.yRRRy yRWpRyRRRRy yRpRRRRRRry yRRRRRRRRry .aRRRRRRra. ..aRRRRra..
    ...aRrra... ....ara.... .....a.....
    """,
    """
    ....o.... ...oo.... ...olo.o. ..ollooo. .oolyloo. .olyYyloo oolYWYylo olyYWWYlo .olYWYlo.
    ..ddddd..
    """,
]
HEART = ".RR.RR. RpRRRRR RRRRRRr RRRRRRr .RRRRr. ..RRr.. ...r..."


def frame(picture: str, bottom: int = 15) -> Canvas:
    """Centres a picture across a frame, and stands it on a row."""
    rows = picture.split()
    canvas = Canvas(16, 16)
    canvas.stamp((16 - len(rows[0])) // 2, bottom - len(rows), picture)
    return canvas.outlined()


def walk(body: str, boot: str) -> list[Canvas]:
    """Standing, and then with each foot forward."""
    legs = ["...xx..xx... ...xx..xx...", "...xx..xx... ...xx.......", "...xx..xx... .......xx..."]
    return [frame(f"{body} {pair.replace('x', boot)}") for pair in legs]


def slime(across: float, down: float) -> Canvas:
    canvas = Canvas(16, 16)
    middle = 15 - down
    canvas.oval(8, middle, across, down, "3f6fd8")
    canvas.box(round(9 - across), 12, round(2 * across) - 2, 3, "3f6fd8")
    canvas.oval(7.6, middle - 0.8, across - 0.8, down - 0.8, "62b0ff")
    canvas.stamp(5, round(middle) - 3, "WW.... W..... ...... .k..k. .k..k.")
    return canvas.outlined()


def gate() -> Canvas:
    canvas = Canvas(16, 16)
    canvas.box(0, 0, 16, 16, INK)
    for x in range(1, 16, 4):
        canvas.box(x, 0, 2, 16, "s")
        canvas.box(x, 0, 1, 16, "S")
    for y in (2, 12):
        canvas.box(0, y, 16, 2, "n")
    canvas.stamp(5, 5, "YYyyyy Yykkya yykkya yyykya aaaaaa")
    return canvas


def flame(phase: int) -> Canvas:
    canvas = Canvas(16, 16)
    for color, radius, height in (("d", 5, 14), ("o", 4.2, 12), ("y", 3, 9), ("Y", 1.8, 5)):
        for rise in range(height):
            share = rise / height
            sway = 1.8 * share * math.sin(rise * 0.6 - phase * math.tau / 4)
            width = radius * math.sin(math.pi * (0.25 + 0.75 * share))
            canvas.oval(8 + sway, 14.5 - rise, max(width, 0.6), 0.7, color)
    return canvas


def torch(phase: int) -> Canvas:
    fire = ["..o. .oo. .oyo oyYo oyYo", ".o.. .oo. oyo. oYyo oYyo"][phase]
    return frame(f"{fire} SSss .mu. .mu. .mu.", 13)


def puff(phase: int) -> Canvas:
    canvas = Canvas(16, 16)
    for number in range(6):
        angle, reach, radius = number * math.tau / 6, 2.5 + 1.4 * phase, 3 - 0.7 * phase
        x, y = 8 + reach * math.cos(angle), 8 + reach * math.sin(angle)
        canvas.oval(x, y, radius, radius, "W")
    return canvas


def shadow() -> Canvas:
    canvas = Canvas(16, 16)
    canvas.oval(8, 8, 6, 2.5, INK)
    return canvas


def slash(phase: int) -> Canvas:
    """A swing to the right, from the frame's centre. The game turns it."""
    canvas = Canvas(48, 48)
    blade = (-0.5, 0.4, 1.1)[phase]
    for x, y in canvas.points():
        reach, angle = math.hypot(x - 23.5, y - 23.5), math.atan2(y - 23.5, x - 23.5)
        behind = blade - angle
        if 0 < behind < 1.7 and angle > -1.3 and 13 + 5 * behind < reach < 22:
            canvas.dot(x, y, "W" if reach > 19 else "bfe9ff")
    sword = Canvas(48, 48)
    for reach in range(7, 21):
        across, down = reach * math.cos(blade), reach * math.sin(blade)
        radius = 2 if reach == 8 else 1.1
        sword.oval(24 + across, 24 + down, radius, radius, "y" if reach < 10 else "W")
    canvas.paste(0, 0, sword.outlined())
    return canvas


def hearts() -> Canvas:
    frames = [Canvas(9, 9), Canvas(9, 9)]
    frames[0].stamp(1, 1, HEART)
    frames[1].stamp(1, 1, HEART.translate(str.maketrans("Rpr", "nnn")))
    return sheet([heart.outlined() for heart in frames])


def images() -> dict[str, Canvas]:
    rows = [
        walk(HERO_FRONT, "b") + walk(HERO_BACK, "b") + [frame(ELDER), frame(FISHER)],
        walk(HERO_SIDE, "b") + walk(SKELETON, "S") + [frame(wings, 12) for wings in BAT],
        [slime(6, 5), slime(7, 4), slime(5, 6), frame(f"{CHEST_LID} {CHEST_BASE}"),
         frame(f"{CHEST_OPEN} {CHEST_BASE}"), frame(SIGN), gate(), shadow()],
        [frame(item, 8 + len(item.split()) // 2) for item in ITEMS] + [torch(0), torch(1)],
        [flame(phase) for phase in range(4)] + [puff(phase) for phase in range(4)],
    ]
    return {
        "sprites": sheet([picture for row in rows for picture in row], 8),
        "slash": sheet([slash(phase) for phase in range(3)]),
        "heart": hearts(),
    }
