components:
  Sound:
    _doc: A sound that loops for as long as the component exists.
    file: {type: asset, doc: "A WAV, Ogg, FLAC or MP3 file. Empty plays nothing."}
    volume: {type: float, default: 1, min: 0, max: 1, doc: From silent to the file's own level.}
    range:
      type: float
      min: 0
      doc: It fades to nothing at this many pixels from the camera, and pans. Zero is heard alike everywhere.
resources:
  Music:
    _doc: The one track that is playing.
    track: {type: asset, doc: "A WAV, Ogg, FLAC or MP3 file. Empty plays nothing."}
    volume: {type: float, default: 1, min: 0, max: 1, doc: From silent to the file's own level.}
    loop: {type: bool, default: true, doc: False plays it once.}
    fade: {type: float, min: 0, doc: The seconds that a change of track takes.}
  Volume:
    _doc: The player's settings, which multiply all other volumes.
    _persist: true
    master: {type: float, default: 1, min: 0, max: 1, doc: Of everything.}
    music: {type: float, default: 1, min: 0, max: 1, doc: Of the Music.}
    effects: {type: float, default: 1, min: 0, max: 1, doc: Of each Sound and of sound.play.}
