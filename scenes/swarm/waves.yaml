format: 2
resources:
  Waves:
    _doc: Each wave brings the swarm back up to its full size.
    size: {type: int, default: 20000, min: 0, doc: Enemies in a full swarm.}
    seconds: {type: float, default: 15, doc: From one wave to the next.}
    haste: {type: float, default: 0.12, doc: The share by which each wave is faster than the first.}
    flocks:
      doc: What arrives, in turn.
      type: list
      of:
        type: record
        fields:
          kind: {type: prefab, has: [Chase]}
          size: {type: int, default: 1, min: 1}
          from_wave: {type: int, default: 1}
      default:
        - {kind: Gnat, size: 400}
        - {kind: Midge, size: 300}
        - {kind: Beetle, size: 5}
        - {kind: Wasp, size: 150, from_wave: 2}
        - {kind: Beetle, size: 25, from_wave: 4}
        - {kind: Wasp, size: 400, from_wave: 6}
  Wave:
    _doc: The wave that is under way.
    number: int
    began_at: float
    to_come: {type: int, doc: Enemies that have yet to arrive.}
    flock: {type: int, doc: Which of Waves.flocks came last.}
