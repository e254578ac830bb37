-- The sensors.
return {
  {
    name = "fan",
    aspect = { "Fan" },
    each = function(e, dt)
      for _, contact in ipairs(physics.contacts(e)) do
        local velocity = contact.other.Velocity
        if velocity then
          velocity.y = velocity.y - e.Fan.lift * dt
        end
      end
    end,
  },
  {
    name = "basket",
    aspect = { "Basket", "Text" },
    each = function(e)
      e.Text.text = tostring(#physics.contacts(e))
    end,
  },
}
