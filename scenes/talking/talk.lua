return {
  aspect = { all = { "Mass", "Speech" }, none = { "Muted" } },
  ---@param e Entity
  ---@param dt number
  each = function(e, dt)
    e.Mass.pounds = e.Mass.pounds + 3 * dt
    print(("%s weighs %.2f pounds and says: %s"):format(e.name, e.Mass.pounds, e.Speech.phrase))
  end,
}
