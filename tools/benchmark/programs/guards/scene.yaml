use: [transform]
settings: {rate: 10}
components:
  Guard:
    vault: entity
    post: {type: int, default: 1}
    stamina: {type: float, default: 4}
    resting: bool
    arrests: int
  Vault: {thieves: {type: list, of: entity}, gold: {type: int, default: 1000}}
  Thief: {vault: entity, angle: float, jailed: bool}
resources:
  City: {vaults: {type: int, default: 350}}
prefabs:
  Bank: {Position: , Vault: }
  Watchman: {Position: , Guard: }
  Burglar: {Position: , Thief: }
systems: [guards.lua]
