local jojo = require("jojo")

local support = {}

function support.equal(actual, expected)
  if actual ~= expected then
    error(("expected [%s], got [%s]"):format(expected, actual), 2)
  end
end

function support.fails(expected, action, ...)
  local succeeded, message = pcall(action, ...)
  if succeeded or not message:find(expected, 1, true) then
    error(("expected the error [%s], got [%s]"):format(expected, message), 2)
  end
  return message
end

-- A log of callbacks: "s+e" as e enters s, "s-e" as it leaves, "s" for preupdate, "s:e" for update.
function support.log()
  local log, entries = {}, {}

  -- `hooks` maps an entry to what happens once, right after it is logged.
  function log.system(name, aspect, hooks)
    local function note(entry)
      entries[#entries + 1] = entry
      local hook = hooks and hooks[entry]
      if hook then
        hooks[entry] = nil
        hook()
      end
    end
    local function noter(mark)
      return function(entity) note(name .. mark .. entity.name) end
    end
    return jojo.System(function() note(name) end, noter(":"), aspect or jojo.Aspect({}),
      noter("+"), noter("-"))
  end

  function log.take()
    local text = table.concat(entries, " ")
    entries = {}
    return text
  end

  function log.update(world)
    world:update(1)
    return log.take()
  end

  return log
end

function support.entities(...)
  local list = {}
  for i, name in ipairs({ ... }) do
    list[i] = { name = name }
  end
  return table.unpack(list)
end

-- Each function assigned to the result runs at once.
function support.tests()
  return setmetatable({}, {
    __newindex = function(_, name, test)
      print(name)
      test()
    end,
  })
end

return support
