# The example game, held in a steady state: a wave each tick replaces the dead, and the player
# outlasts the run.
include: ../../../scenes/swarm/scene.yaml
patch:
  Waves: {seconds: 0, haste: 0}
  Ship: {Health: {hp: 1000000, most: 1000000}}
