/* Loading, reloading, restoring and switching are one path: prepare a candidate version beside the
 * current one, which may fail and changes nothing, and then swap, which can't. */
#include "runtime/transition.h"

#include "base/hash.h"
#include "ecs/validate.h"
#include "os/clock.h"
#include "os/path.h"
#include "runtime/changed_files.h"
#include "runtime/host/ids.h"
#include "runtime/host/systems.h"
#include "runtime/remembering.h"
#include "runtime/timing.h"
#include "runtime/window/display.h"
#include "save/save.h"
#include "save/slots.h"
#include "scene/load.h"
#include "script/formulas/evaluator.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_READS = 6,
};

typedef struct Transition {
    const char *path;
    const char *set; /* These two are as in a LoadRequest. */
    const char *set_at;
    Remembered *remembered; /* With `keep`: the scenes that are remembered from now on, */
    bool may_resume;        /* unless it is one of those. */
    Instance *from;         /* NULL for a new world. */
    const KeepSet *keep;
    const SavedWorld *saved; /* For a restore. */
    bool is_first;           /* By tess_load. */
    bool is_edit;            /* The running world, with its files read again. */
    bool is_rewind;          /* A restore, of a snapshot. */
    bool keeps_ids;          /* For that: an id names the same entity as in the current world. */
    const char *heading;
} Transition;

static size_t excess_over(size_t bytes, size_t base)
{
    return bytes > base ? bytes - base : 0;
}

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

/* A snapshot of the very definition that is running needs no other, while the files are the same.
 * A second would take time to load, and room in the history. */
static bool can_keep_definition(const tess_world *world, const Transition *transition)
{
    const Definition *current = world->current.definition;
    return transition->is_rewind && transition->saved->definition == current &&
           !files_find_changed(&current->files, true);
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
        .set = transition->set,
        .set_at = transition->set_at,
        .create_evaluator = evaluator_create,
        .extensions = MODULE_EXTENSIONS,
        .fs = world->vm_config.fs,
        .previous = transition->is_first ? NULL : world->current.definition,
    };
    candidate->definition = can_keep_definition(world, transition)
                                ? definition_retain(world->current.definition)
                                : scene_load(&world->memory, &request, &world->diagnostics);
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

static ReloadReason reason_for(const Transition *transition)
{
    if (transition->saved) {
        return transition->is_rewind ? REASON_REWIND : REASON_RESTORE;
    }
    return transition->is_edit ? REASON_EDIT : REASON_NEW_WORLD;
}

/* If it goes back to a remembered scene, that one's save is left in `resumed`. */
static bool prepare_instance(tess_world *world, const Transition *transition, const SpecList *specs,
                             SavedWorld *resumed)
{
    Memory *memory = &world->memory;
    Diagnostics *diagnostics = &world->diagnostics;
    SceneVersion *candidate = &world->candidate;
    const ReloadRequest request = {.old = transition->from,
                                   .keep = transition->keep,
                                   .definition = candidate->definition,
                                   .specs = specs,
                                   .seed = choose_seed(world, transition),
                                   .losses = &candidate->losses,
                                   .reason = reason_for(transition)};
    const RememberedScene *scene =
        transition->may_resume ? remembering_find(world, transition->remembered) : NULL;
    if (!scene) {
        candidate->instance = reload_apply(memory, &request, diagnostics);
    } else if (save_read_remembered(memory, scene, "the remembered scene", MODULES, resumed,
                                    diagnostics)) {
        candidate->instance =
            reload_resume(memory, &request, scene, resumed->instance, diagnostics);
    }
    if (!candidate->instance || !transition->keep) {
        return candidate->instance != NULL;
    }
    candidate->instance->remembered = remembered_retain(transition->remembered);
    return !scene || remembered_change(&candidate->instance->remembered, memory, scene, NULL) ||
           diag_out_of_memory(diagnostics);
}

static bool prepare_modules(tess_world *world, const Transition *transition,
                            const SavedWorld *saved)
{
    SceneVersion *candidate = &world->candidate;
    size_t bytes_before = world->memory.used;
    if (!modules_prepare(candidate->modules, candidate->instance, world->current.modules,
                         transition->is_edit,
                         transition->from && transition->from == world->current.instance)) {
        return false;
    }
    candidate->module_bytes = excess_over(world->memory.used, bytes_before);
    return !saved || modules_restore(candidate->modules, saved);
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
        changed_files_report(world->current.definition, candidate->definition, diagnostics);
    } else if (transition->heading) {
        diag_info(diagnostics, "restored %s", transition->heading);
    }
    SavedWorld resumed = {0};
    bool prepared =
        prepare_instance(world, transition, specs, &resumed) &&
        prepare_modules(world, transition, resumed.instance ? &resumed : transition->saved);
    saved_world_free(&resumed);
    return prepared && diagnostics->error_count == errors_before;
}

/* A file of the candidate's that has changed since it was read, or NULL. A checkout passes through
 * states that nobody wrote, so files that are known to be moving must also stay still for a moment.
 */
static const Dependency *find_moving_file(const tess_world *world, uint32_t reads)
{
    const Definition *definition = world->candidate.definition;
    if (!definition || world->diagnostics.out_of_memory || world->vm_config.was_interrupted) {
        return NULL;
    }
    if (reads > 1 || watcher_was_overtaken(&world->watcher, &definition->files)) {
        os_clock_sleep(WATCHER_SETTLE_SECONDS);
    }
    /* An included folder may be where another program keeps writing its results. */
    return files_find_changed(&definition->files, reads > 2);
}

typedef enum Preparation {
    PREPARED,
    REFUSED,
    UNSETTLED, /* The files never kept still. */
} Preparation;

/* Prepares from files that all existed together. What a torn read had to say is taken back. */
static Preparation prepare_whole(tess_world *world, const Transition *transition)
{
    const Diagnostics before = world->diagnostics;
    for (uint32_t reads = 1;; reads++) {
        bool prepared = prepare(world, transition);
        const Dependency *moving = find_moving_file(world, reads);
        if (!moving) {
            return prepared ? PREPARED : REFUSED;
        }
        diag_rewind(&world->diagnostics, &before);
        if (reads == MOST_READS) {
            diag_error(&world->diagnostics, (SourceLoc){0},
                       "'%s' kept changing while the scene was being read", moving->path);
            return UNSETTLED;
        }
        diag_forget_sources(&world->diagnostics);
        runtime_free_version(&world->candidate);
    }
}

/* What only a first load sets, and the watcher: all that the swap would otherwise allocate. */
typedef struct PendingState {
    Watcher watcher;
    char *first_scene;
    Buffer slots_folder;
    bool has_slots_folder;
} PendingState;

/* The folder is the first scene's, and follows an edit to that one's id. */
static void prepare_slots_folder(tess_world *world, const Transition *transition,
                                 PendingState *pending)
{
    const Definition *definition = world->candidate.definition;
    const char *id = definition->settings.id;
    pending->has_slots_folder =
        transition->is_first || (strcmp(definition->path, world->first_scene) == 0 &&
                                 strcmp(id ? id : "", world->game_id) != 0);
    if (pending->has_slots_folder) {
        slots_folder(definition->path, world->options.default_id, id, &pending->slots_folder,
                     &world->diagnostics);
    }
}

static bool prepare_pending_state(tess_world *world, const Transition *transition,
                                  PendingState *pending)
{
    const Definition *definition = world->candidate.definition;
    if (!definition || !watcher_add(&pending->watcher, &definition->files, 0) ||
        !timing_reserve_totals(world)) {
        return diag_out_of_memory(&world->diagnostics);
    }
    if (transition->is_first) {
        pending->first_scene = mem_string(&world->memory, definition->path);
    }
    if ((transition->is_first && !pending->first_scene) || pending->slots_folder.failed) {
        return diag_out_of_memory(&world->diagnostics);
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
    timing_carry_totals(world, transition->is_first);
    SWAP(SceneVersion, world->current, world->candidate);
    watcher_take_over(&world->watcher, &pending->watcher);
    world->watched_count = world->current.definition->files.dependencies.count;
    if (transition->is_first) {
        SWAP(char *, world->first_scene, pending->first_scene);
        world->vm_config.requests.quit = false;
    }
    if (pending->has_slots_folder) {
        const char *id = world->current.definition->settings.id;
        snprintf(world->game_id, sizeof world->game_id, "%s", id ? id : "");
        SWAP(Buffer, world->vm_config.slots_folder, pending->slots_folder);
    }
    modules_commit(world->current.modules, world->candidate.modules);
    input_connect(&world->controls, modules_instance(world->current.modules, &INPUT_MODULE));
    ids_rebind(world);
    vm_attach(world->current.scripts, world->current.instance);
    if (transition->keeps_ids) {
        display_follow_rewind(world->display, world->candidate.instance, world->current.instance);
    } else {
        display_follow_version(world->display, transition->is_edit);
    }
    if (transition->is_first) {
        field_log_clear(&world->field_log);
    }
    field_log_follow_version(world, transition->is_edit || transition->keeps_ids);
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
        watcher_take_over(&world->watcher, &pending->watcher);
    }
}

static size_t bytes_outside_lua(const tess_world *world)
{
    return world->memory.used - world->vm_config.lua_bytes;
}

/* Ends the modules of the version that was replaced, and returns what they had gained in play. */
static size_t drop_caches(tess_world *world)
{
    size_t bytes_before = world->memory.used;
    modules_end_instances(world->candidate.modules);
    return excess_over(excess_over(bytes_before, world->memory.used),
                       world->candidate.module_bytes);
}

/* A new world is all the scene's. An edit adds to the scene's account what it made the world grow
 * by. It takes nothing off for what it frees, such as caches and spare room: scripts were charged
 * for those, and will be again. */
static void settle_account(tess_world *world, const Transition *transition, size_t growth)
{
    size_t held = bytes_outside_lua(world);
    size_t account = world->scene_bytes + growth;
    world->scene_bytes = transition->is_edit && account < held ? account : held;
}

static void commit_with_history(tess_world *world, const Transition *transition,
                                PendingState *pending)
{
    if (transition->is_edit) {
        history_before_reload(world, world->candidate.losses);
    }
    commit(world, transition, pending);
    if (transition->is_first) {
        history_after_load(world);
    } else if (!transition->is_edit && !transition->is_rewind) {
        history_after_replacement(world, transition->saved != NULL);
    }
}

static bool make_transition(tess_world *world, const Transition *transition)
{
    player_follow(world, true);
    size_t bytes_before = bytes_outside_lua(world);
    size_t cache_bytes = 0;
    uint32_t first_message = world->diagnostics.list.count;
    PendingState pending = {.watcher = {.memory = &world->memory},
                            .slots_folder = {.memory = &world->memory}};
    Preparation preparation = prepare_whole(world, transition);
    if (preparation == PREPARED) {
        prepare_slots_folder(world, transition, &pending);
    }
    bool has_pending_state = prepare_pending_state(world, transition, &pending);
    bool commits = preparation == PREPARED && has_pending_state;
    if (commits) {
        commit_with_history(world, transition, &pending);
        cache_bytes = drop_caches(world);
    } else if (preparation != UNSETTLED) {
        diag_drop_reports(&world->diagnostics, first_message);
        watch_after_failure(world, transition, &pending);
    }
    diag_forget_sources(&world->diagnostics);
    runtime_free_version(&world->candidate);
    watcher_free(&pending.watcher);
    mem_free(pending.first_scene);
    buffer_free(&pending.slots_folder);
    if (commits) {
        player_follow_version(world, reason_for(transition), pending.has_slots_folder);
        settle_account(world, transition,
                       excess_over(bytes_outside_lua(world) + cache_bytes, bytes_before));
    }
    return commits;
}

static void print_nothing(void *context, const char *text, size_t length)
{
    (void)context;
    (void)text;
    (void)length;
}

void transition_rehearse(tess_world *world, const char *path, RehearsalVisitor visit, void *context)
{
    const Diagnostics own = world->diagnostics;
    void (*print)(void *, const char *, size_t) = world->vm_config.print;
    world->diagnostics = (Diagnostics){.memory = &world->memory};
    world->vm_config.print = print_nothing;
    const Definition *current = world->current.definition;
    prepare_whole(world,
                  &(Transition){.path = path, .set = path == current->path ? current->set : NULL});
    Diagnostics found = world->diagnostics;
    world->diagnostics = own;
    world->vm_config.print = print;
    if (found.out_of_memory || !world->candidate.definition) {
        diag_out_of_memory(&world->diagnostics);
    } else {
        visit(context, &world->candidate, &found);
    }
    diag_clear(&found);
    diag_forget_sources(&world->diagnostics);
    runtime_free_version(&world->candidate);
}

bool transition_load(tess_world *world, const char *path)
{
    return make_transition(world, &(Transition){.path = path, .is_first = true});
}

bool transition_reload(tess_world *world)
{
    return make_transition(world, &(Transition){.path = world->current.definition->path,
                                                .set = world->current.definition->set,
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

/* The new world's account was settled while the saved one still stood beside it. */
static void free_saved(tess_world *world, SavedWorld *saved, bool was_restored)
{
    size_t bytes_with_save = world->memory.used;
    saved_world_free(saved);
    size_t saved_bytes = bytes_with_save - world->memory.used;
    if (was_restored && world->scene_bytes > saved_bytes) {
        world->scene_bytes -= saved_bytes;
    }
}

bool transition_rewind(tess_world *world, const Snapshot *snapshot, bool keeps_ids)
{
    SavedWorld saved;
    bool restored = snapshot_open(snapshot, &saved);
    if (restored) {
        restored = make_transition(world, &(Transition){.path = saved.definition->path,
                                                        .set = saved.definition->set,
                                                        .from = saved.instance,
                                                        .saved = &saved,
                                                        .is_rewind = true,
                                                        .keeps_ids = keeps_ids});
    } else {
        diag_out_of_memory(&world->diagnostics);
    }
    free_saved(world, &saved, restored);
    return restored;
}

bool transition_restore(tess_world *world, const char *path)
{
    SavedWorld saved;
    Buffer scene = {.memory = &world->memory};
    bool restored = save_read(&world->memory, path, MODULES, &saved, &world->diagnostics);
    if (restored) {
        path_beside(world->vm_config.fs, &scene, world->first_scene,
                    saved.scene ? saved.scene
                                : world->first_scene + path_folder_length(world->first_scene));
        Transition transition = {.path = scene.bytes,
                                 .set = saved.set,
                                 .from = saved.instance,
                                 .saved = &saved,
                                 .heading = path};
        if (scene.failed) {
            restored = diag_out_of_memory(&world->diagnostics);
        } else if (saved.scene && !check_saved_scene(world, &transition)) {
            restored = false;
        } else {
            restored = make_transition(world, &transition);
        }
    }
    free_saved(world, &saved, restored);
    buffer_free(&scene);
    return restored;
}

/* While scenes are remembered, even a new world must go on from the current one's ids. */
bool transition_restart(tess_world *world)
{
    static const KeepSet nothing = {0};
    Instance *current = world->current.instance;
    return make_transition(world, &(Transition){.path = current->definition->path,
                                                .set = current->definition->set,
                                                .remembered = current->remembered,
                                                .keep = &nothing,
                                                .from = current->remembered ? current : NULL});
}

bool transition_switch(tess_world *world, const Requests *requests)
{
    const KeepSet *keep = &requests->keep;
    Transition transition = {.path = requests->path,
                             .set = requests->set,
                             .set_at = requests->set_at,
                             .may_resume = true,
                             .keep = keep};
    bool switched = remembering_after_leaving(world, keep, &transition.remembered) ||
                    diag_out_of_memory(&world->diagnostics);
    if (transition.remembered || keep->entities.count + keep->resources.word_count > 0) {
        transition.from = world->current.instance;
    }
    switched = switched && make_transition(world, &transition);
    remembered_release(transition.remembered);
    return switched;
}
