# The game with a small swarm and short waves, and a player who outlasts them.
include: ../../../scenes/swarm/scene.yaml
patch:
  Waves: {size: 1500, seconds: 5}
  Ship: {Health: {hp: 10000, most: 10000}}
