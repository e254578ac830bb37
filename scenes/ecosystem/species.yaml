format: 2
components:
  Food:
    energy: {type: float, min: 0, doc: What its eater gains.}
  Energy:
    level: float
    burn: {type: float, min: 0, doc: Spent in a second.}
  Diet:
    _requires: [Energy]
    prey: {type: enum, values: [Plant, Grazer]}
    skill: {type: float, min: 0, doc: The chance of catching any one prey in a second.}
    rivalry: {type: float, min: 0, doc: How much each of its own kind gets in its way.}
    full: {type: float, doc: The energy at which it stops feeding.}
  Fertile:
    _requires: [Energy]
    above: {type: float, doc: The energy that it needs to breed.}
    chance: {type: float, min: 0, doc: Of breeding in a second.}
  Plant: {}
  Grazer: {}
  Hunter: {}

prefabs:
  Grass:
    Plant:
    Food: {energy: 2}

  Animal:
    abstract: true
    Energy: {level: 6, burn: 2}
    Diet: {full: 14}
    Fertile: {above: 10, chance: 1}

  Rabbit:
    extends: Animal
    Grazer:
    Food: {energy: 4}
    Diet: {prey: Plant, skill: 0.006}

  Fox:
    extends: Animal
    Hunter:
    Energy: {burn: 1.5}
    Diet: {prey: Grazer, skill: 0.005, rivalry: 0.003}
    Fertile: {chance: 0.5}
