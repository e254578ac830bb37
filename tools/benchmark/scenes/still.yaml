# Nothing is here until a function of still.lua makes it.
use: [physics]
prefabs:
  Tile: {Position: {}, Offset: {}, Collider: {}}
  Slab: {Position: {}, Collider: {}}
  Crate: {Position: {}, Body: {}, Collider: {}}
  Ball: {Position: {y: -100}, Body: {}, Collider: {shape: circle, restitution: 1}}
  Shot: {Position: {}, Body: {}, Collider: {shape: circle, radius: 2}}
