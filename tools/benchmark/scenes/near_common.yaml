use: [transform]
components:
  Boid: {}
resources:
  Bench:
    entities: int
    found: {type: int, doc: Neighbours found since the start.}
