components:
  Tilemap:
    _doc: What the map of a body's `tilemap` says of itself.
    width: {type: int, doc: In cells.}
    height: {type: int, doc: In cells.}
    tile_width: {type: int, doc: A cell's width in pixels.}
    tile_height: {type: int, doc: A cell's height in pixels.}
    world_x: {type: float, doc: "Where an LDtk level is in its world, in pixels."}
    world_y: {type: float, doc: "Where an LDtk level is in its world, in pixels."}
    properties: {type: map, of: string, doc: "The map's or the level's own, as text."}
  TileLayer:
    _doc: How a map's layer of tiles, or its image layer, is drawn.
    visible: {type: bool, default: true, doc: False hides it. Its tiles stay solid.}
    alpha: {type: float, default: 1, min: 0, max: 1, doc: "How opaque it is: 0 can't be seen."}
    color: {type: color, doc: "A tint, which multiplies the tiles' colors."}
    layer: {type: int, doc: Higher layers are drawn over lower ones.}
    parallax_x: {type: float, default: 1, doc: "How much of the camera's movement it shows across: 0 stays put."}
    parallax_y: {type: float, default: 1, doc: "How much of the camera's movement it shows down: 0 stays put."}
  MapObject:
    _doc: What a map says of one of its objects.
    id: {type: string, doc: "Tiled's id, or LDtk's iid."}
    class: {type: string, doc: "Tiled's class, or LDtk's identifier."}
    width: {type: float, doc: In pixels. A tile object is drawn at this size.}
    height: {type: float, doc: In pixels. A tile object is drawn at this size.}
    points:
      type: list
      doc: The corners of a polygon or a polyline, in the world.
      of:
        type: record
        fields:
          x: {type: float, doc: Pixels to the right.}
          y: {type: float, doc: Pixels down.}
    properties: {type: map, of: string, doc: "All of its properties, as text."}
