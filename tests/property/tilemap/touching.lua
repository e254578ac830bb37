-- A body's contact with the one layer must begin and end by turns.
local function note(begins)
  return function(e, contact)
    if contact.other == world:find("level/Walls") then
      assert(e.Touching.now ~= begins)
      e.Touching.now, e.Touching.times = begins, e.Touching.times + 1
    end
  end
end

return { aspect = { "Touching" }, on = { ContactBegan = note(true), ContactEnded = note(false) } }
