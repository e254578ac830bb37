/* The player's data on the disk: a file for each resource, beside the slots. Whatever goes wrong
 * here is a warning, since a game can go on without its options. */
#ifndef SAVE_PLAYER_FILES_H
#define SAVE_PLAYER_FILES_H

#include "save/player_data.h"

/* The resources whose files hold what couldn't be used. Each name is followed by a NUL. */
typedef Buffer DamagedFiles;

void player_files_note_damage(DamagedFiles *damaged, const char *resource);

/* Reads all that the folder has, and changes nothing there. */
void player_files_read(const char *folder, PlayerData *data, DamagedFiles *damaged,
                       Diagnostics *diagnostics);

/* A damaged file is first moved aside. False after a warning. */
bool player_files_write(const char *folder, const PlayerData *data, const char *resource,
                        DamagedFiles *damaged, Diagnostics *diagnostics);

#endif
