-- What the queries should answer, worked out by looking at everything.
local model = {}

---@return Entity[]
function model.everyone()
  local list = {}
  for e in world:each({ include_disabled = true }) do
    list[#list + 1] = e
  end
  return list
end

---@param e Entity?
---@return boolean
function model.is_shown(e)
  while e and e.enabled do
    e = e.parent
  end
  return e == nil
end

---@param component string
---@param test? fun(e: Entity): any
---@return Entity[]
function model.matches(component, test)
  local list = {}
  for _, e in ipairs(model.everyone()) do
    if e:has(component) and model.is_shown(e) and (not test or test(e)) then
      list[#list + 1] = e
    end
  end
  return list
end

---@param list any[]
---@param value any
---@return boolean
function model.contains(list, value)
  for i = 1, #list do
    if list[i] == value then
      return true
    end
  end
  return false
end

---@param found Entity[]
---@param expected Entity[]
---@param what string
function model.expect(found, expected, what)
  for i = 1, math.max(#found, #expected) do
    if found[i] ~= expected[i] then
      error(("%s: item %d is %s, not %s"):format(what, i, found[i], expected[i]))
    end
  end
end

---@param root Entity
---@return table<Entity, true>
function model.doomed_with(root)
  local doomed, everyone = { [root] = true }, model.everyone()
  repeat
    local grew = false
    for _, e in ipairs(everyone) do
      if not doomed[e] and (doomed[e.parent] or e.Owned and doomed[e.Owned.by]) then
        doomed[e], grew = true, true
      end
    end
  until not grew
  return doomed
end

return model
