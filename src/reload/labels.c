/* Names an edit by where it was made. One to a base prefab shows in every heir, so it is put down
 * to the most basic prefab that shows it too, and they all count on one line of the report. */
#include "reload/migration.h"

#include <string.h>

/* The children that lead from an instance down to the edited entity. */
typedef struct Descent {
    const char *name;
    const struct Descent *rest;
} Descent;

static const Blueprint *descend(const Blueprint *blueprint, const Descent *descent)
{
    for (; blueprint && descent; descent = descent->rest) {
        const ChildInit *child =
            blueprint_find_child(blueprint, descent->name, strlen(descent->name));
        blueprint = child ? child->blueprint : NULL;
    }
    return blueprint;
}

static const Prefab *find_base(const Migration *migration, const Blueprint *heir,
                               const Descent *descent, EditTest test)
{
    const Prefab *base = NULL;
    for (const Ancestors *at = heir->ancestors; at; at = at->earlier) {
        const Prefab *before = definition_find_predecessor(migration->old->definition, at->prefab);
        const Blueprint *old = before ? descend(before->blueprint, descent) : NULL;
        const Blueprint *next = descend(at->prefab->blueprint, descent);
        if (old && next && test.shows(test.edit, old, next)) {
            base = at->prefab;
        }
    }
    return base;
}

static bool write_base(const Migration *migration, uint32_t origin, const Descent *descent,
                       EditTest test, Buffer *out)
{
    const Origin *place = &migration->old->origins.items[origin];
    OriginMapping mapping = migration->mappings[origin];
    const Blueprint *next = migration->next->origins.items[mapping.origin].blueprint;
    const Prefab *base = NULL;
    if (next && mapping.change == ORIGIN_EDITED) {
        base = find_base(migration, next, descent, test);
    }
    if (base) {
        buffer_add(out, base->name);
        for (; descent; descent = descent->rest) {
            buffer_format(out, "/%s", descent->name);
        }
        return true;
    }
    if (place->parent <= ORIGIN_SCENE) {
        return false;
    }
    return write_base(migration, place->parent, &(Descent){place->name, descent}, test, out);
}

void migration_write_edit_label(const Migration *migration, uint32_t origin, bool by_path,
                                EditTest test, Buffer *out)
{
    if (migration->report.silent || !write_base(migration, origin, NULL, test, out)) {
        migration_write_label(migration, origin, by_path, out);
    }
}
