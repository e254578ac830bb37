format: 2
include: [base.yaml]

constants:
  slot: journey

resources:
  Menu:
    page: {type: enum, values: [none, title, pause, options, bag]}
    row: {type: int, default: 1}
    rebinding: {type: string, doc: The action that the next key will be given to.}
    save_note: {type: string, doc: What Continue leads to. It is empty if there is no save.}
  Options:
    _doc: Volume, Window.fullscreen and rebound keys persist by themselves.
    _persist: true
    shake: {type: bool, default: true}
