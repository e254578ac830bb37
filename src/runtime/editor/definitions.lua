---@meta
-- Written by `tessera editor` for lua-language-server. Edits here are lost when it runs again.

---@class Aspect
---@operator band(AspectLike): Aspect
---@operator bor(AspectLike): Aspect
local Aspect = {}

---@param e Entity
---@return boolean
function Aspect:matches(e) end

---@class AspectTable
---@field all? ComponentName[]
---@field none? ComponentName[]
---@field any? ComponentName[]
---@field include_disabled? boolean
---@field [integer] ComponentName

---@alias AspectLike Aspect|AspectTable

---With a minus before it, a field gives a descending order.
---@alias Order ComponentField|"parents"|"random"|string

---Makes an aspect that composes: `a & b` matches both, and `a | b` either.
---@param components AspectLike
---@return Aspect
function aspect(components) end

---The scene's constants, read-only.
---@type Constants
constants = nil

---@class Entity: Components
---@field id integer
---@field name? string Nil for an entity that a script spawned.
---@field prefab? PrefabName
---@field parent? Entity It can be set.
---@field children Entity[]
---@field params Params Read-only.
---@field enabled boolean Its own flag. With false, it and its descendants match no aspect.
local Entity = {}

---Adds the component, or if it is there, sets the fields given.
---@param component ComponentName
---@param fields? table
function Entity:add(component, fields) end

---@param component ComponentName
function Entity:remove(component) end

---@param component ComponentName
---@return boolean
function Entity:has(component) end

---Destroys the entity and its descendants.
function Entity:destroy() end

---@return boolean
function Entity:alive() end

---@param path string
---@return Entity?
function Entity:child(path) end

---Whether it comes from the prefab, or from one that extends it.
---@param prefab PrefabName
---@return boolean
function Entity:is(prefab) end

---@param event EventName
---@param fields? table
---@param delay? number Seconds.
function Entity:emit(event, fields, delay) end

---@class TweenOptions
---@field ease? "linear"|"in"|"out"|"in_out"
---@field delay? number Seconds.
---@field on_done? EventName
---@field while_paused? boolean

---Moves a number or a color, in place of the field's earlier tween. With only a field, cancels.
---@param field ComponentField
---@param to? number|string
---@param seconds? number
---@param options? TweenOptions
function Entity:tween(field, to, seconds, options) end

---A copy with its descendants, under the same parent. Links among them lead to the copies.
---@return Entity
function Entity:clone() end

---@return ComponentName[]
function Entity:components() end

---@class World: Resources
---@field tick integer Ticks completed.
---@field time number Seconds that weren't paused.
---@field seed integer
---@field paused boolean
world = {}

---@param prefab PrefabName
---@param components? table
---@return Entity
---@overload fun(self: World, components?: table): Entity
function world:spawn(prefab, components) end

---@param path string A name, or a path such as "ship/turret".
---@return Entity?
function world:find(path) end

---@param aspect AspectLike
---@return Entity?
function world:first(aspect) end

---@param aspect AspectLike
---@return integer
function world:count(aspect) end

---@param aspect AspectLike
---@param options? {order_by?: Order}
---@return fun(): Entity
function world:each(aspect, options) end

---The entities whose field equals the value, or whose list contains it.
---@param field ComponentField
---@param value Entity|integer|boolean|string|nil
---@param aspect? AspectLike
---@return Entity[]
function world:where(field, value, aspect) end

---Sends an event with no target.
---@param event EventName
---@param fields? table
---@param delay? number Seconds.
function world:emit(event, fields, delay) end

---Moves a resource's number or color, as an entity's `tween` does.
---@param field ResourceField
---@param to? number|string
---@param seconds? number
---@param options? TweenOptions
function world:tween(field, to, seconds, options) end

---A prefab's resolved values, read-only.
---@param name PrefabName
---@return Components
function world:prefab(name) end

---The prefabs that match and aren't abstract, in declared order.
---@param wanted AspectLike
---@return PrefabName[]
function world:prefabs(wanted) end

---@param name string
---@return {enabled: boolean}
function world:system(name) end

---@param name string
---@param place {before?: string, after?: string}
function world:reorder(name, place) end

---@param status? integer
function world:quit(status) end

function world:restart() end

---@class SwitchOptions
---@field keep? (Entity|ResourceName)[]
---@field set? table<string, any> Constants for that scene.
---@field remember? boolean Keeps the scene that is being left, for a later switch to resume.
---@field forget? boolean First discards all remembered scenes.

---@param scene string
---@param options? SwitchOptions
function world:switch(scene, options) end

---@param slot string|integer
---@param options? {note?: string, on_error?: EventName}
function world:save(slot, options) end

---@param slot string|integer
---@param options? {on_error?: EventName}
function world:restore(slot, options) end

---@return string[]
function world:saves() end

---@param slot string|integer
---@return {note: string, time: number, written: integer}? info
---@return string? why
function world:save_info(slot) end

---@param slot string|integer
---@return boolean? deleted
---@return string? why
function world:delete_save(slot) end

---Write `---@type System` above a script's `return`, or `---@type System[]` for a list of them,
---and the functions' parameters get their types.
---@class System
---@field name? string
---@field was? string|string[] Its former name, so that a reload or an old save carries on with it.
---@field aspect? AspectLike
---@field phase? "input"|"update"|"late"|"draw"
---@field before? string|string[]
---@field after? string|string[]
---@field every? number Seconds between turns.
---@field while_paused? boolean
---@field changed? (ComponentName|ComponentField)[] `each` visits only what differs in these.
---@field order_by? Order
---@field when? fun(): any The system has its turn only if this returns true.
---@field start? fun() Once for each world. Spawn things here.
---@field loaded? fun() Whenever the script's locals are fresh. Fill them here.
---@field removed? fun(e: Entity, last: Components)
---@field added? fun(e: Entity)
---@field on? Handlers
---@field update? fun(dt: number)
---@field each? fun(e: Entity, dt: number)

---Under `--console`, stops here and prompts, with this function's locals in reach. Otherwise
---it does nothing.
function breakpoint() end

---For the prompt of `--console`: lets the stopped script go on.
function continue() end

---For tests and the console: prints each change of the field, or of all of a component's. For a
---resource, give only the name. With nothing, it stops all logging.
---@param e Entity
---@param field ComponentName|ComponentField
---@overload fun(resource_field: string)
---@overload fun()
function log_changes(e, field) end

---For tests and the console.
---@param ticks? integer
function step(ticks) end

---For tests and the console.
---@return boolean reloaded, string? why_not
function reload() end

---For tests and the console.
---@param path string
function save(path) end

---For tests and the console.
---@param path string
function restore(path) end

---For tests and the console. Goes back that many steps, under today's files. With "edit", goes to
---just before the last reload that discarded anything, or else the last that changed anything.
---@param steps integer|"edit"
function rewind(steps) end

---For tests and the console. Runs that many of the undone steps, or all, on their recorded input.
---@param steps? integer
function redo(steps) end

---For tests and the console. Equal worlds give equal strings.
---@return string
function hash() end

---Declares a test, which runs on a fresh world.
---@param name string
---@param body fun()
function test(name, body) end

---Names the scene of the tests that follow. Without it, that is the scene.yaml beside the file.
---@param path string
function scene(path) end

---For tests: replaces text in one of the scene's files, in memory only, for the next reload().
---@param path string
---@param old string
---@param new string
function edit(path, old, new) end

---@param found any
---@param expected any
---@param note? string
function expect_equal(found, expected, note) end

---@param found any
---@param expected any
---@param tolerance number
---@param note? string
function expect_near(found, expected, tolerance, note) end

---@param action function
---@param part string Of the error that it should raise.
function expect_error(action, part) end
