-- Things that fade and go.

---@type System
local shrink = {
  name = "shrink",
  aspect = { "Shrink", "Shape" },
  each = function(e, dt)
    e.Shape.radius = math.max(e.Shape.radius - e.Shrink.rate * dt, 0)
  end,
}

---@type System
local expire = {
  name = "expire",
  aspect = { "Lifetime" },
  each = function(e, dt)
    e.Lifetime.left = e.Lifetime.left - dt
    if e.Lifetime.left <= 0 then
      e:destroy()
    end
  end,
}

---@type System[]
return { shrink, expire }
