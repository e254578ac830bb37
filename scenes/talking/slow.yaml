# The same scene at a pace that can be read.
include: scene.yaml
settings: {rate: 1}
