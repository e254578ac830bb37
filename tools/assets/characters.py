"""The fox and the slime. Both face right."""

from dataclasses import dataclass

from canvas import Canvas, sheet

HEAD = """
    .bb......bb...
    .obb....bbo...
    .opoo..oopo...
    .oppoooooooo..
    .ooolllllllo..
    ooooooooooooo.
    doooooooooooo.
    wdooooooooowwk
    wwwwpowwwwwwww
    .cwwwwwwwwwww.
    ...ccwwwwcc...
"""
BACK_OF_HEAD = """
    .bb......bb.
    .bbo....obb.
    .dooo..oood.
    .dooooooood.
    .oollllllooo
    oooooooooooo
    oooooooooooo
    wdoooooooodw
    wwdoooooodww
    .cwddddddwc.
"""
EYES = {
    "open": "k...k k...k k...k",
    "shut": "...... ...... kk..kk",
    "sore": "k....k .k..k. k....k",
}
TAILS = [
    "ww.... www... wwlo.. .looo. .doooo ..dddo",
    "...... .ww... wwwl.. wwooo. .doooo ..dddo",
    "...... ...... ...... wwloo. wwwooo .wdddo",
]
SCARF_ENDS = ["..tT .tT. .t..", "TT.. .tTT ....", ".... TTtT t..."]

Point = tuple[int, int]


@dataclass(frozen=True)
class Pose:
    """`sink` lowers all but the feet. Paws are placed from the frame's top left."""

    sink: int = 0
    eyes: str = "open"
    tail: int = 0
    scarf: int = 0
    far_foot: Point = (13, 21)
    near_foot: Point = (9, 21)
    hand: Point = (9, 17)


def fox(pose: Pose) -> Canvas:
    frame = Canvas(24, 24)
    body = min(pose.sink, 2)
    frame.stamp(2, 14 + body, TAILS[pose.tail])
    frame.stamp(*pose.far_foot, "dd. bbb")
    frame.oval(12, 17.5 + body, 4.4, 4, "o")
    frame.oval(13.5, 18 + body, 2.4, 3, "w")
    frame.stamp(*pose.near_foot, "oo. bbb")
    frame.stamp(6, 3 + pose.sink, HEAD)
    frame.stamp(12, 8 + pose.sink, EYES[pose.eyes])
    frame.stamp(8, 14 + pose.sink, "tTTTTTTTt .tttttt..")
    frame.stamp(4, 13 + pose.sink, SCARF_ENDS[pose.scarf])
    frame.stamp(*pose.hand, "dd bb")
    return frame.outlined()


def climbing_fox(reach: int) -> Canvas:
    frame = Canvas(24, 24)
    for side, lift in ((0, reach), (1, 2 - reach)):
        frame.stamp(4 + 14 * side, 12 - lift, "bb bb oo oo")
        frame.box(5 + 10 * side, 15 - lift // 2, 4, 2, "o")
        frame.stamp(8 + 5 * side, 19 + lift, "ooo bbb")
    frame.oval(12, 17, 4.4, 4, "o")
    frame.stamp(6, 3, BACK_OF_HEAD)
    frame.stamp(8, 13, "tTTTTTTt .tttttt. ....tT..")
    frame.stamp(9 + reach, 17, ".dd. dlld dlld wwww .ww.")
    return frame.outlined()


def hero() -> Canvas:
    idle = [Pose(), Pose(sink=1, tail=1, hand=(9, 18)), Pose(eyes="shut")]
    walk = [
        Pose(0, "open", 1, 1, (7, 20), (14, 21), (8, 16)),
        Pose(1, "open", 2, 2, (9, 20), (12, 21), (9, 18)),
        Pose(-1, "open", 2, 1, (13, 19), (9, 21), (12, 16)),
        Pose(0, "open", 1, 2, (14, 21), (7, 20), (14, 16)),
        Pose(1, "open", 2, 1, (12, 21), (9, 20), (12, 18)),
        Pose(-1, "open", 2, 2, (9, 21), (13, 19), (9, 16)),
    ]
    jump = [
        Pose(-2, "open", 2, 0, (14, 18), (8, 20), (16, 13)),
        Pose(-1, "open", 0, 1, (15, 20), (9, 20), (7, 15)),
    ]
    duck = [Pose(7, "shut", 2, 0, (15, 21), (7, 21), (16, 21))]
    hurt = [
        Pose(0, "sore", 0, 1, (16, 18), (12, 20), (6, 14)),
        Pose(1, "sore", 1, 2, (16, 20), (12, 21), (6, 16)),
    ]
    frames = [fox(pose) for pose in idle + walk + jump + duck + hurt]
    return sheet(frames + [climbing_fox(0), climbing_fox(2)])


def slime(across: float, down: float) -> Canvas:
    frame = Canvas(20, 16)
    middle = 16 - down
    frame.oval(10, middle, across, down, "x")
    frame.oval(10.3, middle - 1, across - 0.6, down - 1, "v")
    frame.box(round(11 - across), 14, round(2 * across - 2), 1, "x")
    frame.oval(7.5, middle - down * 0.55, 2, 1, "V")
    if down > 4:
        frame.stamp(9, round(middle) - 3, "kk...kk .Wk.kW. .Wk.Wk. .WW.WW. ....... ..kkkk. ..W..W.")
        frame.stamp(7, round(middle - down) - 2, "GG.G .gGg ..g.")
    else:
        frame.stamp(7, round(middle) - 1, "kk..kk")
    frame.pixels = {point: color for point, color in frame.pixels.items() if point[1] < 15}
    return frame.outlined()


def baddy() -> Canvas:
    return sheet([slime(7, 6), slime(6.4, 6.5), slime(7, 6), slime(8, 5.4), slime(9, 2.6)])


def images() -> dict[str, Canvas]:
    return {"hero": hero(), "baddy": baddy()}
