/* Keeps the player's data apart from the worlds that come and go. Scripts read and write it as any
 * resource, so this compares those with its own copies, and gives each new world its values.
 *
 * Steps that are run again start from what their snapshot holds. Meanwhile the world is "in the
 * past": it shows a scratch copy, and the real data waits. */
#ifndef RUNTIME_PLAYER_H
#define RUNTIME_PLAYER_H

#include "reload/reload.h"
#include "save/player_files.h"
#include "tessera/tessera.h"

typedef struct Player {
    PlayerData real;
    PlayerData past; /* As the undone steps would go on from it. */
    DamagedFiles damaged;
    double next_write; /* By os_clock_seconds. */
    bool has_unstored;
    bool has_unstored_bindings;
    bool has_read_files;
    bool is_scratch; /* For replays and tests: nothing is read from the disk or written to it. */
    bool is_in_past;
    bool has_failed; /* The last write did, and that has been told. */
} Player;

/* Notices what has changed, and stores it now, or else unless something was stored a moment ago. */
void player_follow(tess_world *world, bool now);

/* After a swap of versions, which player_follow must come before. */
void player_follow_version(tess_world *world, ReloadReason reason, bool has_other_folder);

/* Each does nothing if that is so already. */
void player_enter_past(tess_world *world);
void player_leave_past(tess_world *world);

/* For a new step, which discards the undone ones. */
void player_forget_past(tess_world *world);

/* Forgets all, and from then on leaves the disk alone. */
void player_use_scratch(tess_world *world);

/* What a recording holds. The first appends nothing if the player has chosen nothing. */
void player_write_all(tess_world *world, Buffer *text);
bool player_start_from(tess_world *world, const char *path, const char *text);

void player_free(Player *player);

#endif
