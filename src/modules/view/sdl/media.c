/* Decodes images, sounds and fonts, none of which needs a display. */
#include "modules/view/device.h"
#include "modules/view/sdl/fonts.h"
#include "modules/view/sdl/mixer.h"
#include "os/path.h"

#include <SDL_image.h>

/* SDL_image sets up its decoders on first use, and worlds may be on different threads. */
static SDL_SpinLock decoding;

static const char NO_SOUND[] = "it is damaged, or isn't a WAV, Ogg, FLAC or MP3 file";

const char *device_unavailable(void)
{
    return NULL;
}

static SDL_RWops *stream_of(const Asset *asset)
{
    return SDL_RWFromConstMem(asset->bytes.bytes, (int)asset->bytes.length);
}

/* The surface is ARGB, and the color RGBA. */
static void clear_color(SDL_Surface *surface, uint32_t color)
{
    for (int y = 0; y < surface->h; y++) {
        uint32_t *row = (void *)((char *)surface->pixels + (ptrdiff_t)y * surface->pitch);
        for (int x = 0; x < surface->w; x++) {
            row[x] = (row[x] & 0xffffff) == color >> 8 ? 0 : row[x];
        }
    }
}

static const char *decode_image(Asset *image)
{
    /* Only its extension says that a file is a TGA. Other kinds are known by how they start. */
    const char *type = path_has_extension(image->name, ".tga") ? "TGA" : NULL;
    SDL_AtomicLock(&decoding);
    SDL_Surface *surface = IMG_LoadTyped_RW(stream_of(image), true, type);
    SDL_AtomicUnlock(&decoding);
    buffer_free(&image->bytes);
    if (!surface) {
        return "it is damaged, or isn't an image such as a PNG or a JPEG";
    }
    image->width = surface->w;
    image->height = surface->h;
    image->decoded = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_ARGB8888, 0);
    SDL_FreeSurface(surface);
    if (image->decoded && image->color_key != 0) {
        clear_color(image->decoded, image->color_key);
    }
    return image->decoded ? NULL : SDL_GetError();
}

/* The mixer would also try it as MIDI or as a tracker's module, which not every build has. */
static bool starts_as_a_sound(const Asset *sound)
{
    static const char *const starts[] = {"RIFF", "OggS", "fLaC", "ID3", "FORM", "\xff"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (strncmp(sound->bytes.bytes, starts[i], strlen(starts[i])) == 0) {
            return true;
        }
    }
    return false;
}

static const char *decode_sound(Asset *sound)
{
    return starts_as_a_sound(sound) && mixer_decode(sound) ? NULL : NO_SOUND;
}

static const char *check_music(const Asset *track)
{
    return starts_as_a_sound(track) && mixer_check_music(track) ? NULL : NO_SOUND;
}

static const char *decode_font(const Asset *font)
{
    TTF_Font *opened = font_open(font, false, 16);
    font_close(opened);
    return opened ? NULL : "it is damaged, or isn't a TrueType or OpenType font";
}

const char *device_decode_asset(Asset *asset)
{
    switch (asset->kind) {
    case ASSET_IMAGE:
        return decode_image(asset);
    case ASSET_SOUND:
        return decode_sound(asset);
    case ASSET_MUSIC:
        return check_music(asset);
    default:
        return decode_font(asset);
    }
}

void device_free_asset(Asset *asset)
{
    if (asset->kind == ASSET_IMAGE) {
        SDL_FreeSurface(asset->decoded);
    } else if (asset->decoded) {
        Mix_FreeChunk(asset->decoded);
    }
}

const char *device_play_sound(Asset *sound, double volume)
{
    ASSERT(sound->kind == ASSET_SOUND && volume >= 0 && volume <= 1);
    if (!mixer_has_device()) {
        return NULL;
    }
    if (!sound->decoded) {
        const char *problem = decode_sound(sound);
        if (problem) {
            return problem;
        }
    }
    int channel = Mix_GroupAvailable(ONCE_GROUP);
    if (channel < 0) {
        channel = Mix_GroupOldest(ONCE_GROUP);
    }
    Mix_Volume(channel, (int)(volume * MIX_MAX_VOLUME));
    Mix_PlayChannel(channel, sound->decoded, 0);
    return NULL;
}
