return { aspect = { "Health" }, added = function() world.Tally.sum = world.Tally.sum + 1 end }
