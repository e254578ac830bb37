/* Reads a scene's music and sounds before its world becomes the current one, so that `check` finds
 * a corrupt file, and a reload that meets one leaves the game with what it had. */
#include "module/blueprints.h"
#include "modules/audio/audio.h"
#include "modules/audio_fields.h"
#include "scene/provenance.h"

#include <string.h>

static void load_field(Audio *audio, const Blueprint *blueprint, FieldName field, AssetKind kind)
{
    const ComponentInit *component = blueprint_find_component(blueprint, field.schema);
    const String *name = component ? component->values[field.field].text : NULL;
    if (name && !assets_get(&audio->assets, kind, name->bytes)) {
        diag_error(audio->context->diagnostics,
                   provenance_place_of(blueprint, field.schema, field.field), "%s",
                   assets_problem(&audio->assets));
    }
}

static void load_blueprint(void *context, const Blueprint *blueprint, const char *name)
{
    (void)name;
    Audio *audio = context;
    load_field(audio, blueprint, (FieldName){audio->sounds->schema, SOUND_FILE}, ASSET_SOUND);
    load_field(audio, blueprint, (FieldName){audio->music->schema, MUSIC_TRACK}, ASSET_MUSIC);
}

static bool is_named(const Pool *pool, uint32_t slot, uint32_t field, const char *name)
{
    return strcmp(string_bytes(pool_get(pool, slot, field).text), name) == 0;
}

/* A name that a script chose is known only from the world before. A file that has gone or is
 * damaged is no mistake unless the new world still plays it. */
static void load_again(Audio *audio, const Asset *old)
{
    Asset *asset;
    if (assets_get(&audio->assets, old->kind, old->name)) {
        return;
    }
    if (old->kind == ASSET_MUSIC) {
        if (is_named(audio->music, RESOURCE_SLOT, MUSIC_TRACK, old->name)) {
            audio_load_track(audio, &asset);
        }
        return;
    }
    BITSET_EACH (slot, &audio->sounds->present) {
        if (is_named(audio->sounds, slot, SOUND_FILE, old->name)) {
            audio_load_sound(audio, slot, &asset);
            return;
        }
    }
}

void audio_preload(Audio *audio, const Audio *previous)
{
    const Diagnostics *diagnostics = audio->context->diagnostics;
    uint32_t errors_before = diagnostics->error_count;
    audio->assets.previous = previous ? &previous->assets : NULL;
    blueprints_visit(audio->context, load_blueprint, audio);
    /* Otherwise a file that was just reported would be reported again. */
    if (previous && diagnostics->error_count == errors_before) {
        for (uint32_t i = 0; i < previous->assets.all.count; i++) {
            load_again(audio, previous->assets.all.items[i]);
        }
    }
    audio->assets.previous = NULL;
}
