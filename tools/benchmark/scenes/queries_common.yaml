components:
  Hall: {}
  Worker: {home: entity}
  Spot: {y: float, speed: float}
resources:
  Bench:
    entities: int
    touched: {type: int, doc: A sum over all that the queries have given.}
