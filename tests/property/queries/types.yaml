# What queries_test.c leaves as it is. It writes the rest of the scene, and edits that.
components:
  Flag: {}
  Tags:
    names: {type: list, of: string}
  Worker:
    home: entity
    friends: {type: list, of: entity, on_target_destroyed: remove_item}
    age: int
  Owned:
    by: {type: entity, on_target_destroyed: destroy}
  Chase:
    whom: {type: entity, on_target_destroyed: remove_component}
  Dial: {value: float}
  # The models keep all that they know in components, so reloads and restores carry it too.
  NumberMemo: {known: bool, due: bool, visited: bool, x: float, small: f32, flag: bool, y: float}
  ListMemo: {known: bool, text: string}
  RollMemo: {present: bool}
  DialMemo: {from: float, to: float, elapsed: int, duration: int}
resources:
  Tally: {visits: int, passed_over: int, found: int, cascaded: int, tweened: int}
systems: [play.lua, changed.lua, others.lua]
