# Run this with --watch and save an edit to what Plumber says: Joe changes his words and keeps the
# weight that he has gained.
format: 2
settings: {keep_saved_values: true}
components:
  Mass: {pounds: float}
  Speech:
    phrase: {type: string, default: "Hello."}
  Muted: {}                      # no fields: a tag
prefabs:
  Person:
    Mass: {pounds: 120}
    Speech:
  Plumber:
    extends: Person
    Speech: {phrase: "I'm a plumber."}
entities:
  joe: {prefab: Plumber, Mass: {pounds: 150}}
systems:
  - talk.lua
