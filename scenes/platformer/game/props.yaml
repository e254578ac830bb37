# Dresses the kit's prefabs, and sizes them for cells of 48 pixels.
patch:
  Platform:
    without: [Shape]
    Collider: {width: 48, height: 48}
  MovingPlatform:
    without: [Shape]
    Collider: {width: 144, height: 48, one_way: true}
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
    Reward: {prefab: Prize, count: 3, rise: 48}
    Sprite: {image: ../images/reward_box.png, frame_width: 48, layer: 1}
    Animation: {current: full, clips: {full: {frames: [0, 1], fps: 3}, empty: {frames: [2]}}}
  Cannon:
    without: [Shape]
    Sprite: {image: ../images/cannon.png, flip: true, layer: 3}
  Missile:
    without: [Shape]
    Collider: {width: 36, height: 30}
    Projectile: {life: 1.9}
    Sprite: {image: ../images/missile.png, frame_width: 48, layer: 2}
    Animation: {current: burn, clips: {burn: {frames: [0, 1], fps: 14}}}
  Crate:
    without: [Shape]
    Collider: {width: 46, height: 46}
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
    Collider: {width: 48, height: 48}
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
