# The example game, held in a steady state: a wave each tick replaces the dead. Without a Shield the
# player feels no bites, and so sets off no shockwave that would thin the swarm.
include: ../../../scenes/swarm/scene.yaml
patch:
  Waves: {seconds: 0, haste: 0}
  player: {without: Shield}
