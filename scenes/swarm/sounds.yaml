# Scripts take their sounds from here, so that a scene in another folder can include the game.
format: 2
use: [audio]

resources:
  Sounds:
    shot: {type: asset, default: sounds/shot.wav}
    pop: {type: asset, default: sounds/pop.wav}
    bite: {type: asset, default: sounds/bite.wav}
    pickup: {type: asset, default: sounds/pickup.wav}
    wave: {type: asset, default: sounds/wave.wav}

patch:
  Music: {track: sounds/music.ogg, volume: 0.6, fade: 1}
