/* Carries the tweens of whatever goes on into the new world. */
#include "reload/convert.h"
#include "reload/migration.h"

/* With no schema if the field has no successor. */
static FieldRef successor_of(const Migration *migration, FieldRef old)
{
    const Schema *schema = migration->successors[old.schema->kind][old.schema->index];
    for (uint32_t i = 0; schema && i < schema->record.count; i++) {
        if (convert_predecessor(&old.schema->record, &schema->record, i) == old.field) {
            return (FieldRef){schema, i};
        }
    }
    return (FieldRef){0};
}

static bool convert_ends(const Migration *migration, const Tween *old, Tween *next)
{
    const Type *from = field_ref_declaration(old->field)->type;
    const Type *to = field_ref_declaration(next->field)->type;
    if (!tweens_can_move(to) ||
        convert_value(migration, from, to, old->to, &next->to) != CONVERTED) {
        return false;
    }
    return old->elapsed == 0 ||
           convert_value(migration, from, to, old->from, &next->from) == CONVERTED;
}

/* One that has begun stays begun, with at least one step to go. */
static void rescale(const Migration *migration, Tween *tween)
{
    int64_t left = migration_rescale(migration, tween->duration - tween->elapsed);
    int64_t elapsed = migration_rescale(migration, tween->elapsed);
    tween->delay = migration_rescale(migration, tween->delay);
    tween->elapsed = tween->elapsed > 0 && elapsed == 0 ? 1 : elapsed;
    tween->duration = tween->elapsed + (left > 0 ? left : 1);
}

static bool goes_on(const Migration *migration, const Tween *tween)
{
    if (!tweens_is_live(&migration->next->ecs.store, tween)) {
        return false;
    }
    return tween->entity != 0 || !migration->keep ||
           bitset_has(&migration->keep->resources, tween->field.schema->index);
}

static void migrate_tween(Migration *migration, const Tween *old)
{
    Tween tween = *old;
    tween.field = successor_of(migration, old->field);
    if (!tween.field.schema || !convert_ends(migration, old, &tween)) {
        buffer_clear(&migration->text);
        field_ref_write(old->field, &migration->text);
        buffer_add(&migration->text, " can't take the tweens that it had");
        report_warning(&migration->report, &migration->text, OUTCOME_DISCARDED);
        return;
    }
    rescale(migration, &tween);
    if (old->on_done) {
        tween.on_done = migration_convert_event(migration, old->on_done);
    }
    migration_require(migration,
                      tweens_start(&migration->next->ecs.tweens, migration->next->memory, tween));
}

void migrate_tweens(Migration *migration)
{
    const Tweens *old = &migration->old->ecs.tweens;
    for (uint32_t i = 0; i < old->list.count; i++) {
        if (goes_on(migration, &old->list.items[i])) {
            migrate_tween(migration, &old->list.items[i]);
        }
    }
}
