components:
  Hero: {name: string, region: {type: string, default: town}, xp: int}
  Quest: {goal: string, region: string, done: int, needed: int}
  Journal: {lines: {type: list, of: string}}
  Label: {text: string}
events:
  Deed: {verb: string, noun: string}
resources:
  Guild: {heroes: {type: int, default: 3000}, leaders: string}
prefabs:
  Adventurer: {Hero: , Quest: , Journal: , Label: }
systems: [quests.lua]
