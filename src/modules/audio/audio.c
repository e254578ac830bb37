/* The module's descriptor, an instance's life, and the step that reads what scripts have named. */
#include "modules/audio/audio.h"

#include "modules/audio_fields.h"
#include "modules/transform/transform.h"

#include <math.h>

extern const char AUDIO_YAML[];

double audio_level(const Pool *pool, uint32_t slot, uint32_t field)
{
    return fmin(fmax(pool_get(pool, slot, field).real, 0), 1);
}

static bool load_field(Audio *audio, AssetKind kind, const Pool *pool, uint32_t slot,
                       uint32_t field, Asset **out)
{
    const String *name = pool_get(pool, slot, field).text;
    *out = name ? assets_get(&audio->assets, kind, name->bytes) : NULL;
    if (name && !*out) {
        module_report(audio->context, slot, pool->schema, field, "%s",
                      assets_problem(&audio->assets));
        return false;
    }
    return true;
}

bool audio_load_track(Audio *audio, Asset **out)
{
    return load_field(audio, ASSET_MUSIC, audio->music, RESOURCE_SLOT, MUSIC_TRACK, out);
}

bool audio_load_sound(Audio *audio, uint32_t slot, Asset **out)
{
    return load_field(audio, ASSET_SOUND, audio->sounds, slot, SOUND_FILE, out);
}

/* It runs with no window too, so that a test meets the same mistakes as a player. It stops at the
 * first, which thousands of entities may share. */
static bool load_step(void *instance, Turn *turn)
{
    (void)turn;
    Audio *audio = instance;
    Asset *asset;
    const String *loaded = NULL;
    BITSET_EACH (slot, &audio->sounds->present) {
        const String *name = pool_get(audio->sounds, slot, SOUND_FILE).text;
        if (name != loaded && !audio_load_sound(audio, slot, &asset)) {
            return false;
        }
        loaded = name;
    }
    return audio_load_track(audio, &asset);
}

static void destroy(void *instance)
{
    Audio *audio = instance;
    assets_free(&audio->assets);
    mem_free(audio);
}

static void *prepare(const ModuleContext *context, const void *previous, bool continues)
{
    (void)continues;
    Audio *audio = mem_alloc(context->memory, sizeof *audio);
    if (!audio) {
        return NULL;
    }
    *audio = (Audio){
        .context = context,
        .sounds = module_pool(context, "Sound"),
        .music = module_pool(context, "Music"),
        .volume = module_pool(context, "Volume"),
        .positions = module_pool(context, "Position"),
        .assets = {.context = context, .problem = {.memory = context->memory}},
    };
    uint32_t errors_before = context->diagnostics->error_count;
    audio_preload(audio, previous);
    if (context->diagnostics->error_count != errors_before) {
        destroy(audio);
        return NULL;
    }
    return audio;
}

static const char *const BRINGS_IN[] = {"transform", "view", NULL};

static const ModuleSystem SYSTEMS[] = {
    {.name = "audio.load",
     .phase = PHASE_BUILT_IN,
     .order = ORDER_FOLLOW + 200,
     .while_paused = true,
     .run = load_step},
    {0},
};

const Module AUDIO_MODULE = {
    .extension = {.name = "audio", .yaml = AUDIO_YAML, .brings_in = BRINGS_IN},
    .systems = SYSTEMS,
    .prepare = prepare,
    .destroy = destroy,
};
