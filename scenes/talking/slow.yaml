# The same scene at a pace that can be read.
format: 2
include: scene.yaml
settings: {rate: 1}
