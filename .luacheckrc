-- Scripts run in Tessera's sandbox, which adds `world` and `aspect` and takes some of Lua away.
std = "lua54"
max_line_length = 100
globals = { "world" }
read_globals = { "aspect", "breakpoint", "constants", "draw", "input", "physics", "sound", "tilemap" }
not_globals = { "coroutine", "debug", "dofile", "io", "loadfile", "os", "package" }

-- These run in stock interpreters.
files["tools/benchmark/baselines"] = { std = "min", read_globals = { "arg", "dofile", "io", "os" } }
files["tools/benchmark/programs/*/twin.lua"] = { std = "min" }

files["**/*_test.lua"] = {
  read_globals = {
    "edit", "expect_equal", "expect_error", "expect_near", "hash", "log_changes", "press",
    "redo", "release", "reload", "restore", "rewind", "save", "scene", "step", "test",
  },
}
files["tests/games/*/route.lua"] = files["**/*_test.lua"]
files["tests/games/platformer_kit/stage.lua"] = files["**/*_test.lua"]

-- It declares the globals, as functions with no bodies.
files["src/runtime/editor/definitions.lua"] = { allow_defined_top = true, unused = false, ignore = { "121", "131" } }

local stock = { read_globals = { "coroutine", "debug", "io", "os" }, not_globals = { "world" } }
files["src/jojo"] = stock
files["tests/jojo"] = stock
