format: 2
components:
  Duck:
    _doc: Keeps low and still while Intent.y points down. Enemies above the centre miss.
    _requires: [Intent, Ground, Claims, Position]
    allowed: {type: bool, default: true, doc: False turns ducking off.}

systems:
  - {script: duck.lua, name: kit.duck}
