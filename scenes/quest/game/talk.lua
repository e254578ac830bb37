-- Conversations. What is said is in people.yaml.
local bag = require("bag")
local common = require("common")

local LETTERS_A_SECOND = 50

---@param e Entity
local function greet(e)
  for _, speech in ipairs(e.Talker.speeches) do
    if not speech.holding or bag.count(speech.holding) > 0 then
      common.say(e.Talker.title, speech.lines, speech.gift)
      return
    end
  end
end

local function next_line()
  local talk = world.Talk
  table.remove(talk.lines, 1)
  talk.shown = 0
  if #talk.lines == 0 then
    world.Game.mode = "playing"
    if talk.gift then
      bag.give(talk.gift)
    end
  end
end

---@param dt number
local function speak(dt)
  local talk = world.Talk
  local length = #(talk.lines[1] or "")
  -- With nothing shown yet, the press is the one that began the conversation.
  local pressed = talk.shown > 0 and (input.pressed("act") or input.pressed("confirm"))
  if talk.shown < length then
    talk.shown = pressed and length or math.min(talk.shown + LETTERS_A_SECOND * dt, length)
    if world.tick % 4 == 0 then
      sound.play("sounds/blip.wav", { volume = 0.3 })
    end
  elseif pressed or length == 0 then
    next_line()
  end
end

---@type System[]
return {
  { name = "greet", aspect = { "Talker" }, on = { Used = greet } },
  {
    name = "speak",
    when = function()
      return world.Game.mode == "talking"
    end,
    update = speak,
  },
}
