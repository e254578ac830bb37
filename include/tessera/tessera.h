/* Tessera: an entity component system whose types and prefabs are YAML, whose systems are Lua, and
 * whose files can all be edited while the world runs.
 *
 * Worlds share nothing, so each may be used on its own thread. Unless a declaration says otherwise,
 * a pointer that is passed in is only used during the call. */
#ifndef TESSERA_TESSERA_H
#define TESSERA_TESSERA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TESS_API __attribute__((visibility("default")))

typedef struct tess_world tess_world;

typedef enum tess_status {
    TESS_OK,
    TESS_ERROR, /* A mistake in a scene, a script or a save, or a file that can't be used. */
    TESS_OUT_OF_MEMORY,
    TESS_INVALID_ARGUMENT,
    TESS_BUSY,         /* Called from a callback, while the world is in the middle of something. */
    TESS_INTERRUPTED,  /* By tess_interrupt. */
    TESS_INCOMPLETE,   /* From tess_eval: more lines could finish the statement. */
    TESS_STALE_ENTITY, /* It has been destroyed, or is zero. */
    TESS_NOT_FOUND,    /* The scene has no such name, or the entity no such component. */
    TESS_WRONG_TYPE,   /* A value doesn't suit its field, or an id its use. */
} tess_status;

/* Takes the next piece of some text. It returns false to give up. */
typedef bool (*tess_writer)(void *user, const char *text, size_t length);

/* It starts as zeros. */
typedef struct tess_file_info {
    bool is_folder;
    uint64_t size;
    uint64_t version; /* Another number once the file has been edited, as its time would be. */
} tess_file_info;

typedef enum tess_message_kind {
    TESS_MESSAGE_WARNING,
    TESS_MESSAGE_REPORT, /* What a reload did. */
} tess_message_kind;

/* Zero is each member's default. Members are only ever added at the end, and `size` tells which
 * ones the caller knew of: start from `{.size = sizeof(tess_world_options)}`. */
typedef struct tess_world_options {
    size_t size;
    void *user; /* Passed to the callbacks. */
    /* What scripts print. By default it goes to stdout. */
    void (*output)(void *user, const char *text, size_t length);
    /* Whole lines for the author, other than errors. By default they go to stderr. */
    void (*message)(void *user, tess_message_kind kind, const char *text);
    /* For a host that limits scripts' time with tess_interrupt: called with true whenever their
     * allowance should start afresh, and with false when none is running. */
    void (*scripts_running)(void *user, bool running);
    /* Patches such as "Orc.Health.hp=20", which apply to every load. They are copied. */
    const char *const *overrides;
    size_t override_count;
    size_t script_bytes; /* The most that scripts may cause to be held. By default 2 GiB. */
    int64_t seed;
    bool has_seed;   /* Use `seed` in place of the scene's. */
    bool no_kernels; /* Run every system on the Lua VM. Only the speed differs. */
    bool profile;    /* Time each system, for tess_profile. */
    /* With `profile`: told of each turn that a system has had. Times are seconds of a steady clock.
     */
    void (*timed)(void *user, const char *system, double began, double seconds);
    /* For tools: each error and warning in its parts, as well as in the usual ways. `path` is NULL,
     * and `line` or `column` zero, where they aren't known. */
    void (*diagnostic)(void *user, bool is_error, const char *path, uint32_t line, uint32_t column,
                       const char *message);
    /* For a host with a prompt: a system has stopped, at `breakpoint()` or at an error, and goes on
     * when this returns. `error` is NULL for a breakpoint, and both texts are whole lines. Within
     * it, tess_eval and tess_complete see the stopped function's variables, and tess_files_changed,
     * tess_window_poll and tess_window_draw work too. In a world that has this, tess_eval changes
     * nothing while a recording is being made. */
    void (*stopped)(void *user, const char *error, const char *report);
    /* How much play to keep, for the console's `rewind` and the window's timeline. By default none.
     */
    double history_seconds;
    size_t history_bytes; /* The most that it may take. By default 256 MiB. */
    /* Give all three, and scenes' files come from them and not from the disk. Each returns false if
     * there is no such file. A path has no "." in it, but is "." for the top folder. `read_file`
     * writes the bytes, in any pieces, and `list_folder` writes each name in a call of its own. */
    bool (*find_file)(void *user, const char *path, tess_file_info *info);
    bool (*read_file)(void *user, const char *path, tess_writer write, void *sink);
    bool (*list_folder)(void *user, const char *path, tess_writer write, void *sink);
    /* For a game in players' hands. */
    bool no_author_keys;    /* The window has no inspector, timeline, pause or restart. */
    const char *default_id; /* For a scene with no `id` in its settings. It is copied. */
} tess_world_options;

/* As "1.2.3". The string is static. */
TESS_API const char *tess_version(void);

/* `options` may be NULL. The caller owns *out and ends it with tess_world_destroy().
 * On failure *out is NULL and nothing stays allocated. */
TESS_API tess_status tess_world_create(const tess_world_options *options, tess_world **out);

/* Takes NULL too. From one of the world's callbacks it does nothing. */
TESS_API void tess_world_destroy(tess_world *world);

/* Why the last call that failed did so, in whole lines. It is valid until the next one fails. */
TESS_API const char *tess_error(const tess_world *world);

/* Starts the scene, a file or a folder with a scene.yaml, in place of whatever was running. Here
 * and in every call that loads, a failure leaves the world exactly as it was. */
TESS_API tess_status tess_load(tess_world *world, const char *path);

/* Applies the scene's files, as they are now, to the running world. */
TESS_API tess_status tess_reload(tess_world *world);

/* Whether files have been edited since the last load, good or not, and have since been still for a
 * moment. It costs next to nothing while none is edited; call it every 10 ms or so. */
TESS_API bool tess_files_changed(tess_world *world);

/* Runs one tick. After a script's error the other systems still finish it, and the world can go on.
 */
TESS_API tess_status tess_step(tess_world *world);

/* Ends the running script with an error, or else the next one to run. It is safe in a signal
 * handler that has interrupted the world's own thread, and must not be called from another thread.
 */
TESS_API void tess_interrupt(tess_world *world);

/* Ticks completed, and ticks a second. Both are zero until a scene is loaded. */
TESS_API int64_t tess_tick(const tess_world *world);
TESS_API double tess_rate(const tess_world *world);

/* Whether a script has called world:quit, and if `status` isn't NULL, with what. */
TESS_API bool tess_quit_requested(const tess_world *world, int *status);

/* Replaces the file all at once. */
TESS_API tess_status tess_save(tess_world *world, const char *path);

/* Goes back to a saved world, with the scene's files as they are now applied to it. */
TESS_API tess_status tess_restore(tess_world *world, const char *path);

/* A world of the past, in memory. Pass by value; zero names none. */
typedef struct tess_snapshot {
    uint64_t bits;
} tess_snapshot;

/* It holds what a save would, and shares what hasn't changed with the last one taken. It lasts,
 * through any load, until tess_snapshot_free() or the world's end. On failure *out is zero. */
TESS_API tess_status tess_snapshot_take(tess_world *world, tess_snapshot *out);

/* As tess_restore, as often as you like. An entity of that time names what it named then. */
TESS_API tess_status tess_snapshot_restore(tess_world *world, tess_snapshot snapshot);

/* Takes zero too. */
TESS_API tess_status tess_snapshot_free(tess_world *world, tess_snapshot snapshot);

/* Writes the input of each step from now on to a file. It is refused once the world has stepped.
 * A NULL path ends the recording and tells whether all of it was written; destroying the world also
 * ends it. */
TESS_API tess_status tess_record(tess_world *world, const char *path);

/* Takes the next steps' input from a recording. It is refused once a scene is loaded, since
 * tess_load takes the recording's seed. `steps` may be NULL, and is otherwise set to the
 * recording's length. */
TESS_API tess_status tess_replay(tess_world *world, const char *path, int64_t *steps);

/* Equal worlds give equal hashes, within one version of Tessera. */
TESS_API tess_status tess_hash(tess_world *world, uint64_t *out);

/* Runs Lua as the console does. An expression's values go to the output. Globals last. */
TESS_API tess_status tess_eval(tess_world *world, const char *lua);

/* Whether `stopped` is running, and no statement has called `continue()` yet. */
TESS_API bool tess_stopped(const tess_world *world);

/* Writes the world as JSON. */
TESS_API tess_status tess_dump(tess_world *world, tess_writer write, void *user);

/* Writes, for people to read, where each field of a prefab, an entity or a resource comes from.
 * With no name, the schedule and which systems are kernels: a system that hasn't had its turn yet
 * then runs its `start`, `loaded` and `update` now, since its kernel depends on them. */
TESS_API tess_status tess_describe(tess_world *world, const char *name, tess_writer write,
                                   void *user);

/* Writes, for people to read, each system's time, entities and share of bailed lanes. */
TESS_API tess_status tess_profile(tess_world *world, tess_writer write, void *user);

/* Draws the world as it is, with no need of a display, and replaces the file with that as a PNG.
 * The scene must use `view`. */
TESS_API tess_status tess_screenshot(tess_world *world, const char *path);

/* What the player asks of the host. More may be added: pass over any that you don't know. */
typedef enum tess_window_request {
    TESS_WINDOW_NOTHING,
    TESS_WINDOW_CLOSE,
    TESS_WINDOW_PAUSE, /* Or go on again. */
    TESS_WINDOW_STEP,
    TESS_WINDOW_RESTART,
    TESS_WINDOW_RELOADED, /* The inspector has kept a value in the files, and applied them. */
    /* With a history, F8 opens the timeline. Until it closes, run no steps: tess_window_draw moves
     * the world. Then go on, even if the world was paused or had failed. */
    TESS_WINDOW_TIMELINE_OPENED,
    TESS_WINDOW_TIMELINE_CLOSED,
} tess_window_request;

/* Opens a window on a scene that uses `view`, and turns on its sound. It lasts as long as the
 * world. Only one world in a process may have one, and only on the main thread. */
TESS_API tess_status tess_window_open(tess_world *world);

/* Gives the scene the keys, mouse and gamepads, up to the next request. Each frame, call it until
 * it returns TESS_WINDOW_NOTHING. */
TESS_API tess_window_request tess_window_poll(tess_world *world);

/* Draws a frame and waits until the display wants another. Things are shown `progress`, from 0 to
 * 1, of the way through the last tick. The two texts go over the scene, and may be NULL. After a
 * draw system's error, none runs until a scene is next loaded or reloaded. */
TESS_API tess_status tess_window_draw(tess_world *world, double progress, const char *notice,
                                      const char *error);

/* Shows a message box, on the main thread, until the player closes it. It needs no world or window.
 * False if there is no display. */
TESS_API bool tess_message_box(const char *title, const char *text);

/* Warns of what is legal and probably a mistake, such as an event that no system handles. */
TESS_API tess_status tess_check(tess_world *world);

/* Writes, one to a line, the names that could finish the last word of some Lua for tess_eval. */
TESS_API tess_status tess_complete(tess_world *world, const char *lua, tess_writer write,
                                   void *user);

/* `failure` is NULL for a test that passed, and otherwise whole lines. It returns false to stop. */
typedef bool (*tess_test_result)(void *user, const char *name, const char *failure);

/* Runs a Lua file's tests, each on a freshly loaded scene, and leaves no scene loaded. The status
 * is an error only if the file can't be run or has no tests. */
TESS_API tess_status tess_test(tess_world *world, const char *path, tess_test_result on_result,
                               void *user);

/* Writes completion files for editors beside the scene, and points the editors' settings at them.
 * Unless `create`, it only brings up to date those that are there already. */
TESS_API tess_status tess_write_editor_files(tess_world *world, bool create);

#ifdef __cplusplus
}
#endif

#include "tessera/entities.h"
#include "tessera/frames.h"
#include "tessera/host.h"

#endif
