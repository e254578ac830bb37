/* Loading, reloading, restoring and switching are one path: prepare a candidate version beside the
 * current one, which may fail and changes nothing, and then swap, which can't. */
#include "runtime/transition.h"

#include "base/hash.h"
#include "ecs/validate.h"
#include "os/atomic_file.h"
#include "os/clock.h"
#include "os/disk.h"
#include "os/path.h"
#include "runtime/host/ids.h"
#include "runtime/host/systems.h"
#include "runtime/window/display.h"
#include "save/save.h"
#include "save/slots.h"
#include "scene/load.h"

#include <string.h>

enum {
    MOST_FILES_NAMED = 5
};

typedef struct Transition {
    const char *path;
    Instance *from; /* NULL for a new world. */
    const KeepSet *keep;
    const SavedWorld *saved; /* For a restore. */
    bool is_first;           /* By tess_load. */
    bool is_edit;            /* The running world, with its files read again. */
    const char *heading;
} Transition;

static int64_t choose_seed(tess_world *world, const Transition *transition)
{
    const Settings *settings = &world->candidate.definition->settings;
    if (world->replay) {
        return replay_seed(world->replay);
    }
    if (world->options.has_seed || !settings->random_seed) {
        return world->options.has_seed ? world->options.seed : settings->seed;
    }
    /* Chosen once, so that the whole of a run can be repeated from one number. */
    if (!transition->is_first) {
        return world->current.instance->ecs.seed;
    }
    uint64_t noise = hash_word(hash_word(0, os_clock_noise()), (uintptr_t)world);
    return (int64_t)(noise >> 33);
}

static void report_changed_files(tess_world *world)
{
    const FileSet *files = &world->candidate.definition->files;
    Buffer text = {.memory = &world->memory};
    uint32_t count = 0;
    for (uint32_t i = 0; i < files->dependencies.count; i++) {
        const Dependency *dependency = &files->dependencies.items[i];
        if (!dependency->file || dependency->file->references != 1) {
            continue;
        }
        count++;
        if (count <= MOST_FILES_NAMED) {
            buffer_format(&text, "%s%s", count > 1 ? ", " : "", dependency->path);
        }
    }
    if (count > MOST_FILES_NAMED) {
        buffer_format(&text, " and %u more", count - MOST_FILES_NAMED);
    }
    diag_info(&world->diagnostics, "reloaded %s",
              count > 0 ? buffer_string(&text) : world->candidate.definition->path);
    buffer_free(&text);
}

/* Scripts are checked even when the YAML has mistakes, so that one pass tells of all. */
static const SpecList *read_files(tess_world *world, const Transition *transition)
{
    SceneVersion *candidate = &world->candidate;
    LoadRequest request = {
        .path = transition->path,
        .overrides = world->options.overrides,
        .override_count = (uint32_t)world->options.override_count,
        .overrides_optional =
            !transition->is_first && strcmp(transition->path, world->first_scene) != 0,
        .extensions = MODULE_EXTENSIONS,
        .fs = world->vm_config.fs,
        .previous = transition->is_first ? NULL : world->current.definition,
    };
    candidate->definition = scene_load(&world->memory, &request, &world->diagnostics);
    if (candidate->definition) {
        candidate->scripts = vm_create(&world->vm_config, candidate->definition);
    }
    if (!candidate->scripts) {
        diag_out_of_memory(&world->diagnostics);
        return NULL;
    }
    /* Top levels get the whole cap to themselves: the old scripts are about to go. */
    size_t scene_bytes = world->scene_bytes;
    world->scene_bytes = world->memory.used;
    runtime_set_script_limits(world, true);
    const SpecList *specs = vm_load_systems(candidate->scripts);
    vm_compile_modules_ahead(candidate->scripts,
                             transition->is_edit ? world->current.scripts : NULL);
    runtime_set_script_limits(world, false);
    world->scene_bytes = scene_bytes;
    candidate->definition->files.previous = NULL;
    return specs;
}

static bool prepare(tess_world *world, const Transition *transition)
{
    Diagnostics *diagnostics = &world->diagnostics;
    uint32_t errors_before = diagnostics->error_count;
    const SpecList *specs = read_files(world, transition);
    diag_sort_by_place(diagnostics);
    if (diagnostics->error_count != errors_before || !specs) {
        return false;
    }
    SceneVersion *candidate = &world->candidate;
    candidate->host_systems = host_systems_bind(world, candidate->definition, specs, &specs);
    if (!candidate->host_systems) {
        return false;
    }
    candidate->modules = modules_create(candidate->definition, diagnostics, specs, &specs);
    if (!candidate->modules) {
        return diag_out_of_memory(diagnostics);
    }
    if (transition->is_edit) {
        report_changed_files(world);
    } else if (transition->heading) {
        diag_info(diagnostics, "restored %s", transition->heading);
    }
    ReloadRequest request = {transition->from, transition->keep, world->candidate.definition, specs,
                             choose_seed(world, transition)};
    world->candidate.instance = reload_apply(&world->memory, &request, diagnostics);
    if (!candidate->instance || !modules_prepare(candidate->modules, candidate->instance,
                                                 world->current.modules, transition->is_edit)) {
        return false;
    }
    if (transition->saved && !modules_restore(candidate->modules, transition->saved)) {
        return false;
    }
    return diagnostics->error_count == errors_before;
}

/* What only a first load sets, and the watcher: all that the swap would otherwise allocate. */
typedef struct PendingState {
    Watcher watcher;
    char *first_scene;
    Buffer slots_folder;
} PendingState;

static bool prepare_pending_state(tess_world *world, const Transition *transition,
                                  PendingState *pending)
{
    const Definition *definition = world->candidate.definition;
    if (!definition || !watcher_add(&pending->watcher, &definition->files, 0)) {
        return diag_out_of_memory(&world->diagnostics);
    }
    if (transition->is_first) {
        pending->first_scene = mem_string(&world->memory, definition->path);
        slots_folder(definition->path, &pending->slots_folder);
        if (!pending->first_scene || pending->slots_folder.failed) {
            return diag_out_of_memory(&world->diagnostics);
        }
    }
    return true;
}

#define SWAP(Type, a, b)                                                                           \
    do {                                                                                           \
        Type held = (a);                                                                           \
        (a) = (b);                                                                                 \
        (b) = held;                                                                                \
    } while (0)

static void commit(tess_world *world, const Transition *transition, PendingState *pending)
{
    SWAP(SceneVersion, world->current, world->candidate);
    SWAP(Watcher, world->watcher, pending->watcher);
    world->watched_count = world->current.definition->files.dependencies.count;
    if (transition->is_first) {
        SWAP(char *, world->first_scene, pending->first_scene);
        SWAP(Buffer, world->vm_config.slots_folder, pending->slots_folder);
        world->vm_config.requests.quit = false;
    }
    modules_commit(world->current.modules, world->candidate.modules);
    input_connect(&world->controls, modules_instance(world->current.modules, &INPUT_MODULE));
    ids_rebind(world);
    vm_attach(world->current.scripts, world->current.instance);
    display_follow_version(world->display, transition->is_edit);
    if (world->console) {
        vm_move_console(world->console, world->current.definition, world->current.instance);
    }
    validate_or_abort(&world->current.instance->ecs);
}

/* A failed edit isn't offered again. One that a failed restore happened to meet still is. */
static void watch_after_failure(tess_world *world, const Transition *transition,
                                PendingState *pending)
{
    if (transition->is_edit && world->diagnostics.out_of_memory) {
        watcher_accept(&world->watcher); /* The failed version's list of files may be partial. */
    } else if (transition->is_edit) {
        /* The mistake may be in a file that only the failed version names. */
        SWAP(Watcher, world->watcher, pending->watcher);
    }
}

static size_t bytes_outside_lua(const tess_world *world)
{
    return world->memory.used - world->vm_config.lua_bytes;
}

static bool make_transition(tess_world *world, const Transition *transition)
{
    size_t bytes_before = bytes_outside_lua(world);
    size_t on_scripts_account = transition->is_edit && bytes_before > world->scene_bytes
                                    ? bytes_before - world->scene_bytes
                                    : 0;
    uint32_t first_message = world->diagnostics.list.count;
    PendingState pending = {.watcher = {.memory = &world->memory},
                            .slots_folder = {.memory = &world->memory}};
    bool prepared = prepare(world, transition);
    bool has_pending_state = prepare_pending_state(world, transition, &pending);
    if (prepared && has_pending_state) {
        commit(world, transition, &pending);
    } else {
        diag_drop_reports(&world->diagnostics, first_message);
        watch_after_failure(world, transition, &pending);
    }
    diag_forget_sources(&world->diagnostics);
    runtime_free_version(&world->candidate);
    watcher_clear(&pending.watcher);
    mem_free(pending.first_scene);
    buffer_free(&pending.slots_folder);
    if (prepared && has_pending_state) {
        size_t bytes = bytes_outside_lua(world);
        world->scene_bytes = bytes > on_scripts_account ? bytes - on_scripts_account : 0;
    }
    return prepared && has_pending_state;
}

bool transition_load(tess_world *world, const char *path)
{
    return make_transition(world, &(Transition){.path = path, .is_first = true});
}

bool transition_reload(tess_world *world)
{
    return make_transition(world, &(Transition){.path = world->current.definition->path,
                                                .from = world->current.instance,
                                                .is_edit = true});
}

static bool check_saved_scene(tess_world *world, const Transition *transition)
{
    bool exists = fs_is_file(world->vm_config.fs, transition->path) ||
                  fs_is_folder(world->vm_config.fs, transition->path);
    if (!exists) {
        diag_error(&world->diagnostics, (SourceLoc){0},
                   "'%s' was saved in the scene '%s', which is no longer there; if that has moved, "
                   "edit the save's 'scene'",
                   transition->heading, transition->path);
    }
    return exists;
}

bool transition_restore(tess_world *world, const char *path)
{
    SavedWorld saved;
    Buffer scene = {.memory = &world->memory};
    size_t bytes_before = world->memory.used;
    bool restored = save_read(&world->memory, path, MODULES, &saved, &world->diagnostics);
    size_t saved_bytes = world->memory.used - bytes_before;
    if (restored) {
        path_beside(world->vm_config.fs, &scene, world->first_scene,
                    saved.scene ? saved.scene
                                : world->first_scene + path_folder_length(world->first_scene));
        Transition transition = {
            .path = scene.bytes, .from = saved.instance, .saved = &saved, .heading = path};
        if (scene.failed) {
            restored = diag_out_of_memory(&world->diagnostics);
        } else if (saved.scene && !check_saved_scene(world, &transition)) {
            restored = false;
        } else {
            restored = make_transition(world, &transition);
        }
    }
    if (restored && world->scene_bytes > saved_bytes) {
        world->scene_bytes -= saved_bytes;
    }
    saved_world_free(&saved);
    buffer_free(&scene);
    return restored;
}

static bool is_of_the_scene(const Definition *definition, const char *path)
{
    for (uint32_t i = 0; i < definition->files.dependencies.count; i++) {
        if (fs_same_file(&DISK_FS, definition->files.dependencies.items[i].path, path)) {
            return true;
        }
    }
    return false;
}

bool transition_save(tess_world *world, const char *path)
{
    if (fs_is_file(&DISK_FS, path) && is_of_the_scene(world->current.definition, path)) {
        diag_error(&world->diagnostics, (SourceLoc){0},
                   "can't save to '%s': it is one of the scene's own files", path);
        return false;
    }
    /* A save lists pending slots as free, and this run must go on as its restore would. */
    entities_recycle(&world->current.instance->ecs.store.entities);
    const char *current = world->current.definition->path;
    bool switched = strcmp(current, world->first_scene) != 0;
    Buffer scene = {.memory = &world->memory};
    path_relative_to(&scene, world->first_scene, current);
    bool saved = false;
    if (scene.failed) {
        diag_out_of_memory(&world->diagnostics);
    } else {
        saved = save_write(world->current.instance, switched ? scene.bytes : NULL, path,
                           &world->diagnostics);
    }
    buffer_free(&scene);
    return saved;
}

static bool serve_scene_request(tess_world *world, const Requests *requests)
{
    switch (requests->scene_request) {
    case REQUEST_RESTART:
        return make_transition(world, &(Transition){.path = world->current.definition->path});
    case REQUEST_SWITCH:
        return make_transition(
            world,
            &(Transition){
                .path = requests->path,
                .keep = &requests->keep,
                .from = requests->keep.entities.count + requests->keep.resources.word_count > 0
                            ? world->current.instance
                            : NULL});
    case REQUEST_RESTORE:
        return transition_restore(world, requests->path);
    default:
        return true;
    }
}

bool transition_serve_requests(tess_world *world)
{
    Requests *requests = &world->vm_config.requests;
    if (requests->saves.count == 0 && requests->scene_request == REQUEST_NONE) {
        return true;
    }
    bool served = true;
    for (uint32_t i = 0; i < requests->saves.count; i++) {
        /* If the folder can't be made, the save says why it can't be written. */
        disk_create_folders_for(&world->memory, requests->saves.items[i]);
        served &= transition_save(world, requests->saves.items[i]);
    }
    /* A world that couldn't be saved isn't left. */
    if (served) {
        served = serve_scene_request(world, requests);
    }
    requests_clear(requests);
    return served;
}
