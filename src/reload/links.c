/* Applies `on_target_destroyed` for what an edit has deleted, and reports it. */
#include "ecs/links.h"

#include "reload/migration.h"

/* The cascade keeps all that it holds in the store, so this may take the arena's escape. */
static void count_holder(void *context, FieldRef field)
{
    static const Outcome outcomes[LINK_RULE_COUNT] = {[LINK_REMOVE_ITEM] = OUTCOME_UPDATED,
                                                      [LINK_REMOVE_COMPONENT] = OUTCOME_REMOVED,
                                                      [LINK_DESTROY] = OUTCOME_DESTROYED};
    Migration *migration = context;
    LinkRule rule = field_ref_declaration(field)->on_target_destroyed;
    buffer_clear(&migration->text);
    field_ref_write(field, &migration->text);
    buffer_format(&migration->text, " lost its target (on_target_destroyed: %s)",
                  LINK_RULE_NAMES[rule]);
    report_line(&migration->report, &migration->text)->counts[outcomes[rule]]++;
}

void migrate_links(Migration *migration)
{
    ASSERT(!migration->keep);
    migration_require(migration,
                      links_follow_since(&migration->next->ecs.store, &migration->old->ecs.store,
                                         (LinkObserver){count_holder, migration}));
}
