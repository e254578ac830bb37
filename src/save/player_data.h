/* What belongs to the player and not to a world: persistent fields, and rebound keys. Their text is
 * specified in docs/formats/player.md. */
#ifndef SAVE_PLAYER_DATA_H
#define SAVE_PLAYER_DATA_H

#include "instance/instance.h"

/* Stands for the rebound keys wherever a resource is named. No resource can have this name. */
#define PLAYER_BINDINGS "input"

/* A field's value, with the type that it had where it was last seen. */
typedef struct PlayerValue {
    Definition *definition; /* It keeps the next two alive. */
    const char *resource;
    const Field *field;
    Value value;
    const Pool *pool; /* Where the current world has the field, or NULL. */
    bool is_chosen;   /* Play has set it. Any other came from the files, and isn't stored. */
    bool is_unstored;
} PlayerValue;

typedef struct PlayerData {
    ARRAY(PlayerValue) values;
    String *bindings; /* A line for each rebound action: its name, and a space before each key. */
} PlayerData;

void player_value_release(const PlayerValue *value);
void player_data_clear(PlayerData *data);

/* Or NULL. */
PlayerValue *player_data_find(const PlayerData *data, const char *resource, const char *field);

/* These take one resource's name, or NULL for all. The first appends what the player has chosen.
 * The second adds to `data`, or else reports why not. `path` is for its messages. */
void player_data_write(const PlayerData *data, const char *only, Buffer *text);
bool player_data_read(PlayerData *data, const char *only, const char *path, const Buffer *text,
                      Diagnostics *diagnostics);

#endif
