/* What `log_changes` follows. Nothing watches writes: after whatever could have written, such as a
 * system's turn, each field is compared with what it was. So compiled code and kernels run as ever.
 */
#ifndef RUNTIME_TOOLS_FIELD_LOG_H
#define RUNTIME_TOOLS_FIELD_LOG_H

#include "ecs/field_ref.h"
#include "tessera/tessera.h"

/* It goes by names, which outlast a version. */
typedef struct LoggedField {
    Entity entity; /* Zero for a resource. */
    Buffer owner;  /* The entity's path, or else its description. */
    char schema[MAX_NAME_BYTES + 1];
    char field[MAX_NAME_BYTES + 1]; /* Empty for a tag. */
    uint64_t hash;
    Buffer value; /* In short. */
} LoggedField;

typedef ARRAY(LoggedField) FieldLog;

/* For VmConfig.log_changes. */
bool field_log_follow(void *context, Entity entity, FieldRef ref);
void field_log_clear(FieldLog *log);

/* Prints what has changed since the last look, as done by `author`, or by `system` if that isn't
 * NULL. A line that finds no memory is left for the next look. */
void field_log_look(tess_world *world, const char *author, const char *system);

/* For just after a tick, in which tweens may have come after the last turn. */
void field_log_end_tick(tess_world *world);

/* For when another version has become the current one. Unless by an edit, ids may name strangers.
 */
void field_log_follow_version(tess_world *world, bool is_edit);

#endif
