/* The part of a C system's turn that tells it of removals, additions and events. */
#include "runtime/host/systems.h"
#include "runtime/host/values.h"

typedef const char *(*NoticeCallback)(tess_world *world, const tess_notice *notice);

typedef struct NoticeSource {
    const Store *store;
    const PendingRemoval *removal;
    const Event *event;
} NoticeSource;

static tess_value copy_last_values(Arena *arena, const void *context)
{
    const NoticeSource *source = context;
    const PendingRemoval *removal = source->removal;
    tess_entry *entries = ARENA_NEW(arena, tess_entry, removal->last.count);
    for (uint32_t i = 0; i < removal->last.count; i++) {
        const LastValues *last = &removal->last.items[i];
        entries[i].key = values_text_to_host(arena, last->schema->name);
        entries[i].value =
            values_to_host(arena, source->store, &last->schema->record, last->record);
    }
    return values_map_of(entries, removal->last.count);
}

static tess_value copy_payload(Arena *arena, const void *context)
{
    const NoticeSource *source = context;
    return values_to_host(arena, source->store, &source->event->schema->record,
                          source->event->payload);
}

/* The values are a copy, since the callback may change the store that holds them. */
static const char *tell(BoundSystem *system, NoticeCallback callback, tess_notice notice,
                        ValueBuilder build, NoticeSource source)
{
    arena_reset(&system->notice_values);
    if (!values_build(&system->notice_values, build, &source, &notice.values)) {
        return HOST_OUT_OF_MEMORY;
    }
    notice.user = system->given->user;
    /* cppcheck-suppress returnDanglingLifetime ; the text is the host's, not the notice's */
    return callback(system->world, &notice);
}

static const char *tell_of_removals(BoundSystem *system, Turn *turn)
{
    const char *failure = NULL;
    for (const PendingRemoval *removal; !failure && (removal = turn_next_removed(turn));) {
        if (system->given->removed) {
            failure =
                tell(system, system->given->removed, (tess_notice){.entity = {removal->entity}},
                     copy_last_values, (NoticeSource){&turn->world->store, .removal = removal});
        }
    }
    return failure;
}

static const char *tell_of_additions(BoundSystem *system, Turn *turn)
{
    const tess_system *given = system->given;
    const char *failure = turn_begin_added(turn) ? NULL : HOST_OUT_OF_MEMORY;
    for (Entity entity; !failure && (entity = turn_next_added(turn)) != 0;) {
        if (given->added) {
            failure = given->added(system->world,
                                   &(tess_notice){.user = given->user, .entity = {entity}});
        }
    }
    return failure;
}

const char *host_systems_give_notices(BoundSystem *system, Turn *turn)
{
    const char *failure = NULL;
    if (system_spec_tracks(&system->spec)) {
        failure = tell_of_removals(system, turn);
        if (!failure) {
            failure = tell_of_additions(system, turn);
        }
    }
    for (const Event *event; !failure && (event = turn_next_event(turn));) {
        failure = tell(system, system->given->event,
                       (tess_notice){.entity = {event->target}, .event = event->schema->name},
                       copy_payload, (NoticeSource){&turn->world->store, .event = event});
    }
    return failure;
}
