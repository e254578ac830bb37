"""The quest's two maps and their tilesets, as Tiled's files."""

from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import quest_scenery
import quest_sprites
import quest_tiles
from canvas import SCALE, Canvas, noise
from quest_tiles import AROUND, IDS, MASKS, tidy

CELL = 16 * SCALE

VALE = """
    TTTTTTTTTTTTTTTTTT~~TTTTT#######TTTTTT
    TTTTTTTTTTTTTTTTTT~~TTTTT#######TTTTTT
    TTTTTTTTTTTTTTTTT.~~.TTT.###D###.TTTTT
    TT...*....*.......~~.....#!#G#!#..*.TT
    TTt.......*.*.....~~~.*....:e:.....tTT
    TT.................~~..t..?:::..s...TT
    TT....H..:::::..h..~~.......:.......TT
    TT.*..:..::B::..:..~~..bb...:..*..m.TT
    TT....:*.:::::.*:..~~..b....:.......TT
    TTfff.:..::::E..:.~~~...s...:....TTTTT
    TT....:::::::::::.~~....:::::::..TTTTT
    TT.*.......:....::==:::::....::.....TT
    TT..m......@...i..~~...*.....::..s..TT
    TT......*..:......~~.t.......::.....TT
    TT.bbb.....:...*..~~~......TT::bbbTTTT
    TTbb.bb.fff:fff....~~..s..TT.::.....TT
    TTb.c.b.***:***....~~.....TT....S.*.TT
    TTb...b.***.***..F~~~~..*.TT.s....C.TT
    TTbbbbb..........~~~~~~...TT...*....TT
    TT......*....t..~~~~~~~~.mTTT......TTT
    TTTTTTTTTTTTTTTTT~~~~~~TTTTTTTTTTTTTTT
    TTTTTTTTTTTTTTTTTTT~~TTTTTTTTTTTTTTTTT
"""

CRYPT = """
    #############################
    #############################
    #########!###!#!###!#########
    ########......|......########
    ########.I....W....I.########
    ########......|......########
    ########x.....|......########
    ########.I....|....I.########
    ########......|.....x########
    ##############|##############
    ###!#########!|!#########!###
    ##.....####...|...####.....##
    ##.q.x.##!#.k.....#!##.v.Q.##
    ##.......................x.##
    ##..k.......~~~~~..........##
    ##.....####.~~v~~.####..k..##
    ##x....####.~~~~~.####.....##
    ###########.......###########
    ###########x..|...###########
    ###########I..|..I###########
    ###########...a...###########
    ##############U##############
    #############################
"""


class Thing(NamedTuple):
    """An object. Its picture in the editor is a frame of the sprites, or a piece of scenery."""

    layer: str
    kind: str = ""
    picture: int | str | None = None
    name: str = ""
    properties: dict[str, int | str] = {}


def door(area: str, entrance: str) -> dict[str, int | str]:
    return {"Door.area": area, "Door.entrance": entrance}


THINGS = {
    "@": Thing("Actors", name="home"),
    "e": Thing("Actors", name="gateway"),
    "a": Thing("Actors", name="stairs"),
    "D": Thing("Actors", "Doorway", None, "down", door("crypt", "stairs")),
    "U": Thing("Actors", "Doorway", None, "up", door("vale", "gateway")),
    "s": Thing("Actors", "Slime", 16),
    "S": Thing("Actors", "KingSlime", 16, "king", {"level": 2}),
    "v": Thing("Actors", "Bat", 14),
    "k": Thing("Actors", "Skeleton", 11, "", {"level": 2}),
    "W": Thing("Actors", "Warden", 11, "warden", {"level": 3}),
    "!": Thing("Actors", "Torch", 30),
    "E": Thing("Fixtures", "Elder", 6, "elder"),
    "F": Thing("Fixtures", "Fisher", 7, "fisher"),
    "B": Thing("Fixtures", "Beacon", None, "beacon"),
    "G": Thing("Fixtures", "Gate", 22, "gate"),
    "C": Thing("Fixtures", "Chest", 19, "key_chest", {"Container.item": "Key"}),
    "c": Thing("Fixtures", "Chest", 19, "hidden_chest", {"Container.item": "HeartStone"}),
    "q": Thing("Fixtures", "Chest", 19, "west_chest", {"Container.item": "Tonic"}),
    "Q": Thing("Fixtures", "Chest", 19, "east_chest", {"Container.item": "HeartStone"}),
    "i": Thing("Fixtures", "Sign", 21, "", {"words": "East: the crypt. Mind the slimes."}),
    "?": Thing("Fixtures", "Sign", 21, "", {"words": "Here sleeps the Warden. Lightly."}),
    "t": Thing("Scenery", picture="oak"),
    "m": Thing("Scenery", picture="maple"),
    "H": Thing("Scenery", picture="red_house"),
    "h": Thing("Scenery", picture="blue_house"),
    "I": Thing("Scenery", picture="pillar"),
}

# The solid part of each piece of scenery: its width and height, at the picture's foot.
FOOTPRINTS = {
    "oak": (36, 30), "elm": (36, 30), "maple": (36, 30), "pillar": (42, 36),
    "red_house": (144, 120), "blue_house": (144, 120),
}
SCENERY = {name: quest_scenery.images()[name] for name in FOOTPRINTS}
FIRST_SPRITE, FIRST_SCENERY = 257, 321


def add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {key: str(value) for key, value in attributes.items()})


def add_image(parent: Element, name: str, image: Canvas) -> None:
    width, height = image.width * SCALE, image.height * SCALE
    add(parent, "image", source=f"../images/{name}.png", width=width, height=height)


def tileset(name: str, width: int, height: int, count: int, columns: int) -> Element:
    return add(Element("file"), "tileset", version="1.8", name=name, tilewidth=width,
               tileheight=height, tilecount=count, columns=columns)


def sheet_tileset(name: str, image: Canvas) -> Element:
    columns = image.width // 16
    root = tileset(name, CELL, CELL, columns * image.height // 16, columns)
    add_image(root, name, image)
    return root


def ground_tileset() -> Element:
    root = sheet_tileset("tiles", quest_tiles.images()["tiles"])
    add(root, "tile", id=IDS["bush"], type="bush")
    for mask in MASKS:
        animation = add(add(root, "tile", id=IDS[f"water {mask}"], type="water"), "animation")
        for name in ("water", "ripple"):
            add(animation, "frame", tileid=IDS[f"{name} {mask}"], duration=600)
    brushes = add(root, "wangsets")
    for name, color in (("path", "#e6c58a"), ("water", "#3c94dc"), ("wall", "#9aa0c4")):
        brush = add(brushes, "wangset", name=name, type="mixed", tile=-1)
        add(brush, "wangcolor", name=name, color=color, tile=-1, probability=1)
        for mask in MASKS[1:]:
            sides = ",".join(str(mask >> bit & 1) for bit in range(8))
            add(brush, "wangtile", tileid=IDS[f"{name} {mask}"], wangid=sides)
    return root


def scenery_tileset() -> Element:
    root = tileset("scenery", 64 * SCALE, 64 * SCALE, len(SCENERY), 0)
    for number, (name, image) in enumerate(SCENERY.items()):
        tile = add(root, "tile", id=number)
        add_image(tile, name, image)
        width, height = FOOTPRINTS[name]
        add(add(tile, "objectgroup", draworder="index"), "object", id=1, width=width, height=height,
            x=(image.width * SCALE - width) // 2, y=image.height * SCALE - height)
    return root


class Plan:
    """A map as text, and the tile that each of its layers has in a cell."""

    def __init__(self, text: str, ground: str) -> None:
        self.rows = text.split()
        self.width, self.height = len(self.rows[0]), len(self.rows)
        assert all(len(row) == self.width for row in self.rows)
        self.ground_name = ground

    def at(self, x: int, y: int) -> str:
        return self.rows[min(max(y, 0), self.height - 1)][min(max(x, 0), self.width - 1)]

    def is_wall_top(self, x: int, y: int) -> bool:
        return self.at(x, y) in "#!" and self.at(x, y + 1) in "#!U"

    @staticmethod
    def terrain(name: str, x: int, y: int, alike: Callable[[int, int], bool]) -> str:
        mask = sum(alike(x + dx, y + dy) << bit for bit, (dx, dy) in enumerate(AROUND))
        return f"{name} {tidy(mask)}"

    def ground(self, x: int, y: int) -> str:
        return f"{self.ground_name} {int(noise(x, y) * 4)}"

    def details(self, x: int, y: int) -> str | None:
        mark = self.at(x, y)
        if mark in ":@eBE":
            return self.terrain("path", x, y, lambda x, y: self.at(x, y) in ":@eBE=G")
        return {
            "*": f"flowers {int(noise(y, x) * 4)}", "=": "bridge", "x": "bones", "|": "carpet",
            "W": "carpet", "a": "carpet", "D": "stairs", "U": "stairs", "G": "floor 1",
        }.get(mark)

    def is_water(self, x: int, y: int) -> bool:
        return self.at(x, y) in "~=" or self.at(x, y) == "v" and self.at(x - 1, y) == "~"

    def walls(self, x: int, y: int) -> str | None:
        mark = self.at(x, y)
        if self.is_wall_top(x, y):
            return self.terrain("wall", x, y, self.is_wall_top)
        if mark in "#!":
            return f"face {int(noise(x, y) * 4)}"
        if self.is_water(x, y) and mark != "=":
            return self.terrain("water", x, y, self.is_water)
        return {"T": "thicket", "b": "bush", "f": "fence"}.get(mark)

    def thing(self, x: int, y: int) -> Thing | None:
        if self.at(x, y) == "T" and ((x + y) % 2 == 0 or self.at(x, y + 1) != "T"):
            return Thing("Scenery", picture="elm" if noise(x, y, 5) < 0.8 else "oak")
        return THINGS.get(self.at(x, y))


def add_object(layer: Element, number: int, thing: Thing, x: int, y: int) -> None:
    names = {key: text for key, text in (("name", thing.name), ("type", thing.kind)) if text}
    place: dict[str, int] = {"x": x, "y": y, "width": CELL, "height": CELL}
    if isinstance(thing.picture, str):
        image = SCENERY[thing.picture]
        width, height = image.width * SCALE, image.height * SCALE
        place = {"gid": FIRST_SCENERY + list(SCENERY).index(thing.picture),
                 "x": x + (CELL - width) // 2, "y": y + CELL, "width": width, "height": height}
    elif thing.picture is not None:
        place |= {"gid": FIRST_SPRITE + thing.picture, "y": y + CELL}
    element = add(layer, "object", id=number, **names, **place)
    if thing.properties:
        properties = add(element, "properties")
        for name, value in thing.properties.items():
            kind = "int" if isinstance(value, int) else "string"
            add(properties, "property", name=name, type=kind, value=value)


def tiled_map(plan: Plan) -> Element:
    root = add(Element("file"), "map", version="1.8", orientation="orthogonal",
               renderorder="right-down", width=plan.width, height=plan.height, tilewidth=CELL,
               tileheight=CELL, infinite=0, nextlayerid=7)
    for first, name in ((1, "tiles"), (FIRST_SPRITE, "sprites"), (FIRST_SCENERY, "scenery")):
        add(root, "tileset", firstgid=first, source=f"{name}.tsx")
    tile_layers = {"Ground": plan.ground, "Details": plan.details, "Walls": plan.walls}
    for number, (name, tile_at) in enumerate(tile_layers.items(), 1):
        layer = add(root, "layer", id=number, name=name, width=plan.width, height=plan.height)
        tiles = ([tile_at(x, y) for x in range(plan.width)] for y in range(plan.height))
        rows = (",".join(str(IDS[tile] + 1 if tile else 0) for tile in row) for row in tiles)
        add(layer, "data", encoding="csv").text = "\n" + ",\n".join(rows) + "\n"
    layers = {
        name: add(root, "objectgroup", id=number, name=name)
        for number, name in enumerate(("Scenery", "Fixtures", "Actors"), 4)
    }
    count = 0
    for y in range(plan.height):
        for x in range(plan.width):
            if thing := plan.thing(x, y):
                count += 1
                add_object(layers[thing.layer], count, thing, x * CELL, y * CELL)
    root.set("nextobjectid", str(count + 1))
    return root


def xml(root: Element) -> bytes:
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()


def files() -> dict[str, bytes]:
    return {
        "maps/tiles.tsx": xml(ground_tileset()),
        "maps/sprites.tsx": xml(sheet_tileset("sprites", quest_sprites.images()["sprites"])),
        "maps/scenery.tsx": xml(scenery_tileset()),
        "maps/vale.tmx": xml(tiled_map(Plan(VALE, "grass"))),
        "maps/crypt.tmx": xml(tiled_map(Plan(CRYPT, "floor"))),
    }
