local on = {}
for name, detail in pairs({
  AnimationChanged = "to",
  Collected = false,
  ContactEnded = "other",
  Entered = "other",
  Exited = "other",
  Fired = false,
  GaveDamage = "other",
  Jumped = false,
  Rewarded = "other",
  Teleported = false,
  TookDamage = "other",
}) do
  on[name] = function(e, event)
    table.insert(world.Heard.events, {
      name = name,
      id = e.id,
      other = detail == "other" and event.other and event.other.id or 0,
      to = detail == "to" and event.to or "",
    })
  end
end

return { phase = "late", on = on }
