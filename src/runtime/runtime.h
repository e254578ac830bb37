/* What stands behind a tess_world. The functions here report into `diagnostics` and return whether
 * they succeeded; the public ones wrap them in runtime_enter and runtime_leave. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "base/slab.h"
#include "base/slot_name.h"
#include "modules/input/recorder.h"
#include "modules/input/replay.h"
#include "os/locale.h"
#include "runtime/history/history.h"
#include "runtime/host/files.h"
#include "runtime/host/host.h"
#include "runtime/modules.h"
#include "runtime/player.h"
#include "runtime/tools/field_log.h"
#include "scene/files/watcher.h"
#include "script/script.h"
#include "tessera/tessera.h"

/* One version of the files and the world that runs them. A reload makes another and swaps. */
typedef struct SceneVersion {
    Definition *definition;
    Vm *volatile scripts; /* A signal handler reads this. */
    BoundSystems *host_systems;
    ModuleSet *modules;
    Instance *instance;
    size_t module_bytes; /* What the modules took when they were prepared. */
    Losses losses;       /* By the reload that made its instance. */
} SceneVersion;

/* What a system of that name had taken when the scene was last loaded, for as long as the run goes.
 */
typedef struct ProfileTotal {
    char *name;
    const char *runs_as;
    SystemProfile profile;
} ProfileTotal;

typedef struct Display Display;

struct tess_world {
    Memory memory;
    Slabs slabs;
    tess_world_options options;
    Diagnostics diagnostics;
    Buffer error;
    VmConfig vm_config;
    HostApi host_api;
    HostFiles host_files;
    SceneVersion current;
    SceneVersion candidate;
    Vm *volatile console;
    char *first_scene; /* The one that tess_load was given: scripts may switch to others. */
    char game_id[LONGEST_SLOT_NAME + 1]; /* That scene's, or empty. */
    char default_id[LONGEST_SLOT_NAME + 1];
    Controls controls;
    Player player;
    Recorder *recorder;
    Replay *replay;
    History history;
    Display *display; /* NULL until a window is opened. */
    Watcher watcher;
    uint32_t watched_count; /* Of the current definition's dependencies, which `require` adds to. */
    size_t scene_bytes;     /* Held on the scene's account, not on its scripts'. */
    double turn_began;
    ARRAY(ProfileTotal) profile_totals;
    FieldLog field_log;
    const char *system_in_turn; /* Its name, or NULL. Only observed turns set it. */
    OsLocale *c_locale;
    OsLocale *host_locale;
    bool has_stepped; /* The tick can't tell, since a restore sets it. */
    bool busy;
    bool is_stopped;  /* The host's `stopped` is running, */
    bool awaits_call; /* and isn't within a call of its own. */
    bool scripts_running;
};

static inline Store *runtime_store(const tess_world *world)
{
    return &world->current.instance->ecs.store;
}

/* Whoever changes the world from outside a tick calls this, before or after, so that the history
 * takes a snapshot. It only sets a flag. What the console's Lua writes is noted already. */
static inline void runtime_note_write(tess_world *world)
{
    world->vm_config.was_written = true;
}

/* To set a long error, append it to what the first returns, and then return the second. */
Buffer *runtime_error_begin(tess_world *world);
tess_status runtime_error_end(tess_world *world, tess_status status);

/* Sets the world's error and returns the status. */
tess_status runtime_fail(tess_world *world, tess_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* If this isn't TESS_OK the call must return it, and not leave. */
tess_status runtime_enter(tess_world *world, bool arguments_valid, bool needs_scene);
tess_status runtime_leave(tess_world *world);

/* Hands the text to the writer unless there are errors, frees it, and leaves. */
tess_status runtime_leave_writing(tess_world *world, Buffer *text, tess_writer write, void *user);

/* Passes on warnings and reports, appends the errors to `errors`, and forgets them all. */
tess_status runtime_flush(tess_world *world, Buffer *errors);

/* Puts scripts' limits on or off, and returns whether they were on. */
bool runtime_set_script_limits(tess_world *world, bool on);

bool runtime_step(tess_world *world);

/* The middle of a step: after its input is settled, and before what scripts asked for is done. */
void runtime_run_tick(tess_world *world);

void runtime_free_version(SceneVersion *version);

#endif
