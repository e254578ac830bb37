# The game with no enemies but those that a test spawns.
include: ../../../scenes/swarm/scene.yaml
patch:
  Waves: {size: 0}
