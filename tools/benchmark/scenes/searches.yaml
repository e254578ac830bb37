use: [transform]
components: {Tagged: {}}
resources: {Bench: {entities: int, tagged: int, found: int}}
entities: {walker: {Position: {}, Velocity: {x: 1}}}
systems: [searches.lua]
