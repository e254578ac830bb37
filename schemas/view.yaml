components:
  Shape:
    _doc: A filled box or circle, centred on the entity's Position and turned with it.
    _requires: Position
    kind: {type: enum, values: [box, circle], doc: A box has a width and a height; a circle has a radius.}
    width: {type: float, default: 32, min: 0, doc: Of a box.}
    height: {type: float, default: 32, min: 0, doc: Of a box.}
    radius: {type: float, default: 16, min: 0, doc: Of a circle.}
    color: {type: color, doc: What it is filled with.}
    layer: {type: int, doc: Higher layers are drawn over lower ones.}
    alpha: {type: float, default: 1, min: 0, max: 1, doc: "How opaque it is: 0 can't be seen."}
    sort_y: {type: bool, doc: "Among those of its layer that have this, the lower bottom edge is in front."}
  Sprite:
    _doc: An image, or one frame of a sheet, centred on the entity's Position and turned with it.
    _requires: Position
    image: {type: asset, doc: "An image file, such as a PNG or a JPEG."}
    frame: {type: int, min: 0, doc: "Which frame of the sheet, from 0, left to right and then down."}
    frame_width: {type: int, min: 0, doc: Zero is the whole image's width.}
    frame_height: {type: int, min: 0, doc: Zero is the whole image's height.}
    flip: {type: bool, doc: "Mirrors it left to right, offset_x too."}
    offset_x: {type: float, doc: Pixels to the right of the Position.}
    offset_y: {type: float, doc: Pixels below the Position.}
    parallax: {type: float, default: 1, doc: "How much of the camera's movement it shows: 0 stays put on the screen."}
    layer: {type: int, doc: Higher layers are drawn over lower ones.}
    visible: {type: bool, default: true, doc: False hides it.}
    color: {type: color, doc: "A tint, which multiplies the image's colors."}
    alpha: {type: float, default: 1, min: 0, max: 1, doc: "How opaque it is: 0 can't be seen."}
    scale_x: {type: float, default: 1, doc: "Stretches its width, and offset_x. Below zero it is mirrored."}
    scale_y: {type: float, default: 1, doc: "Stretches its height, and offset_y. Below zero it is mirrored."}
    flip_y: {type: bool, doc: "Mirrors it top to bottom, offset_y too."}
    sort_y: {type: bool, doc: "Among those of its layer that have this, the lower bottom edge is in front."}
    sheet:
      type: asset
      doc: An Aseprite JSON file. It gives the image and the frames, and its tags are an Animation's clips.
  Animation:
    _doc: Sets Sprite.frame each tick from the current clip.
    _requires: Sprite
    clips:
      type: map
      doc: The clips, by name.
      of:
        type: record
        fields:
          frames: {type: list, of: {type: int, min: 0}, doc: "Frames of the sheet, in the order shown."}
          fps: {type: float, default: 10, min: 0, doc: Frames a second.}
          loop: {type: bool, default: true, doc: False holds the last frame.}
    current:
      type: string
      doc: The clip, or the tag of Sprite.sheet, to play. A change starts it from its first frame. Empty plays none.
    playing: {type: string, doc: The clip that the last tick played. The built-in step sets it.}
    elapsed: {type: float, doc: Seconds into that clip. Zero starts it again.}
  Text:
    _doc: Upright text, centred on the entity's Position.
    _requires: Position
    text: {type: string, doc: It may have several lines.}
    size: {type: float, default: 16, min: 0, doc: The font's size in pixels.}
    color: {type: color, doc: Of the letters.}
    layer: {type: int, doc: Higher layers are drawn over lower ones.}
    alpha: {type: float, default: 1, min: 0, max: 1, doc: "How opaque it is: 0 can't be seen."}
    font: {type: asset, doc: A TrueType or OpenType file. Empty takes Window.font.}
    width: {type: float, min: 0, doc: Lines wrap at this many pixels. Zero wraps none.}
    align:
      type: enum
      values: [left, center, right]
      default: center
      doc: Which part of each line is at the Position.
  Camera:
    _doc: Puts the entity's Position at the centre of the window.
    _requires: Position
    zoom: {type: float, default: 1, min: 0.001, doc: 2 shows everything twice as large.}
resources:
  Window:
    _doc: The window of `tessera play`, and the picture of `--screenshot`.
    title: {type: string, default: Tessera, doc: Shown in the title bar.}
    width: {type: int, default: 800, min: 1, max: 8192, doc: Of the picture. A resized window scales it to fit.}
    height: {type: int, default: 600, min: 1, max: 8192, doc: Of the picture.}
    background: {type: color, default: "#000000", doc: What is behind everything.}
    font: {type: asset, doc: A TrueType or OpenType file for all text. Empty takes one from the system.}
    fullscreen: {type: bool, doc: Fills the display.}
    integer_scale: {type: bool, doc: "Enlarges the picture only by a whole number, so that its pixels are all alike."}
    _persist: [fullscreen]
events:
  AnimationChanged:
    _doc: Sent to an entity when its Animation starts another clip.
    from: {type: string, doc: The clip before. Empty at first.}
    to: {type: string, doc: The clip now.}
