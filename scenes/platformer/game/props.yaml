# Dresses the kit's prefabs, and sizes them for the levels' cells.
format: 2
constants:
  tile: 48                       # A cell's side, which the images are drawn for.

patch:
  Platform:
    without: [Shape]
    with: {width: =tile, height: =tile}
  MovingPlatform:
    without: [Shape]
    with: {width: =3 * tile, height: =tile}
    Collider: {one_way: true}
    Shuttle: {speed: 170, pause: 0.6}
    Sprite: {image: ../images/lift.png, frame_width: 144, layer: 1}
    Animation: {current: whirl, clips: {whirl: {frames: [0, 1, 2, 1], fps: 20}}}
    Sound: {file: ../sounds/rotor.wav, volume: 0.3, range: 600}
  Treadmill:
    without: [Shape]
    Belt: {speed: -180}
    Sprite: {image: ../images/treadmill.png, frame_width: 48, flip: true, layer: 1}
    Animation: {current: roll, clips: {roll: {frames: [0, 1, 2, 3], fps: 20}}}
  RewardBox:
    without: [Shape]
    Reward: {prefab: Prize, count: 3, rise: =tile}
    Sprite: {image: ../images/reward_box.png, frame_width: 48, layer: 1}
    Animation: {current: full, clips: {full: {frames: [0, 1], fps: 3}, empty: {frames: [2]}}}
  Cannon:
    without: [Shape]
    Sprite: {image: ../images/cannon.png, flip: true, layer: 3}
  Missile:
    without: [Shape]
    with: {width: 36, height: 30}
    Projectile: {life: 1.9}
    Sprite: {image: ../images/missile.png, frame_width: 48, layer: 2}
    Animation: {current: burn, clips: {burn: {frames: [0, 1], fps: 14}}}
  Crate:
    without: [Shape]
    with: {width: =tile - 2, height: =tile - 2}
    Sprite: {image: ../images/crate.png, layer: 1}
  Coin:
    without: [Shape]
    Collider: {radius: 18}
    Sprite: {image: ../images/coin.png, frame_width: 36, layer: 1}
    Animation: {current: spin, clips: {spin: {frames: [0, 0, 0, 1, 2, 3, 2, 1], fps: 12}}}
  Teleporter:
    without: [Shape]
    Sprite: {image: ../images/portal.png, frame_width: 60, offset_y: -18}
    Animation: {current: swirl, clips: {swirl: {frames: [0, 1, 2, 3, 4, 5], fps: 12}}}
    Sound: {file: ../sounds/portal.wav, volume: 0.4, range: 500}
  Ladder:
    without: [Shape]
    Collider: {width: =tile, height: =tile}
    Sprite: {image: ../images/ladder.png}
  Baddy:
    without: [Shape]
    Sprite: {image: ../images/baddy.png, frame_width: 60, offset_y: -5}
    Animation:
      clips: {idle: {frames: [0]}, walk: {frames: [0, 1, 2, 3], fps: 8}, hurt: {frames: [4]}}

prefabs:
  Prize:                         # A coin that leaps from a box, already counted.
    extends: Coin
    without: [Pickup, Collider]
    Velocity: {y: -240}
    Dying: {left: 0.3}
