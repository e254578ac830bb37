/* A host with its own window, loop, renderer and speakers, on SDL2. It plays any scene that uses
 * `view`, and follows edits to its files. docs/guides/own-window.md walks through it.
 *
 *     sdl_host SCENE FONT.ttf
 */
#include <SDL.h>
#include <SDL_image.h>
#include <SDL_mixer.h>
#include <SDL_ttf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tessera/tessera.h>

enum {
    DISC_SIDES = 48,
    MOST_CROSSINGS = 64,
    CHANNELS = 48,
};

/* What has been made of an asset: a texture, a font of one size, a chunk or a track. */
typedef struct Cached {
    struct Cached *next;
    uint64_t id;
    int use; /* A font's size, or a Use. */
    void *made;
} Cached;

typedef enum Use {
    AS_TEXTURE = -1,
    AS_CHUNK = -2,
    AS_MUSIC = -3,
} Use;

typedef struct Loop {
    uint64_t entity; /* Zero if the channel has no loop. */
    uint64_t asset;
    bool is_listed;
} Loop;

typedef struct Host {
    tess_world *world;
    SDL_Window *window;
    SDL_Renderer *renderer;
    tess_asset own_font;
    Cached *cache;
    tess_point mouse;
    Loop loops[CHANNELS];
    uint64_t music;
} Host;

/* Assets */

static SDL_Color color_of(uint32_t rgba)
{
    return (SDL_Color){(Uint8)(rgba >> 24), (Uint8)(rgba >> 16), (Uint8)(rgba >> 8), (Uint8)rgba};
}

static SDL_Texture *load_texture(const Host *host, const tess_asset *asset)
{
    SDL_Surface *image = IMG_Load(asset->path);
    if (!image) {
        return NULL;
    }
    if (asset->color_key != 0) {
        SDL_Color key = color_of(asset->color_key);
        SDL_SetColorKey(image, SDL_TRUE, SDL_MapRGB(image->format, key.r, key.g, key.b));
    }
    SDL_Texture *texture = SDL_CreateTextureFromSurface(host->renderer, image);
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    SDL_FreeSurface(image);
    return texture;
}

static void *load(const Host *host, const tess_asset *asset, int use)
{
    switch (use) {
    case AS_TEXTURE:
        return load_texture(host, asset);
    case AS_CHUNK:
        return Mix_LoadWAV(asset->path);
    case AS_MUSIC:
        return Mix_LoadMUS(asset->path);
    default:
        return TTF_OpenFont(asset->path, use);
    }
}

/* An edited file has a new id, so it is loaded again. NULL if it can't be. */
static void *get(Host *host, const tess_asset *asset, int use)
{
    for (Cached *cached = host->cache; cached; cached = cached->next) {
        if (cached->id == asset->id && cached->use == use) {
            return cached->made;
        }
    }
    Cached *cached = malloc(sizeof *cached);
    if (!cached) {
        return NULL;
    }
    *cached = (Cached){host->cache, asset->id, use, load(host, asset, use)};
    host->cache = cached;
    if (!cached->made) {
        fprintf(stderr, "can't load '%s': %s\n", asset->path, SDL_GetError());
    }
    return cached->made;
}

/* The textures go with their renderer. */
static void free_cache(Host *host)
{
    while (host->cache) {
        Cached *cached = host->cache;
        if (cached->use == AS_CHUNK) {
            Mix_FreeChunk(cached->made);
        } else if (cached->use == AS_MUSIC) {
            Mix_FreeMusic(cached->made);
        } else if (cached->use != AS_TEXTURE) {
            TTF_CloseFont(cached->made);
        }
        host->cache = cached->next;
        free(cached);
    }
}

/* Painting */

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* A row at a time, between each pair of the edges that cross it. */
static void fill(const Host *host, const tess_point *corners, size_t count, int frame_height)
{
    double top = frame_height;
    double bottom = 0;
    for (size_t i = 0; i < count; i++) {
        top = fmin(top, fmax(corners[i].y, 0));
        bottom = fmax(bottom, fmin(corners[i].y, frame_height));
    }
    for (int row = (int)top; row < bottom; row++) {
        float crossings[MOST_CROSSINGS];
        size_t found = 0;
        double y = row + 0.5;
        for (size_t i = 0; i < count && found < MOST_CROSSINGS; i++) {
            tess_point a = corners[i];
            tess_point b = corners[(i + 1) % count];
            if ((a.y < y) != (b.y < y)) {
                crossings[found++] = (float)round(a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x));
            }
        }
        qsort(crossings, found, sizeof *crossings, compare_floats);
        for (size_t i = 0; i + 1 < found; i += 2) {
            SDL_FRect span = {crossings[i], (float)row, crossings[i + 1] - crossings[i], 1};
            SDL_RenderFillRectF(host->renderer, &span);
        }
    }
}

static tess_point turned(tess_point centre, double x, double y, double degrees)
{
    double angle = degrees * acos(-1) / 180;
    return (tess_point){centre.x + x * cos(angle) - y * sin(angle),
                        centre.y + x * sin(angle) + y * cos(angle)};
}

static void paint_box(const Host *host, const tess_frame *frame, const tess_draw_command *box)
{
    double x = box->width / 2;
    double y = box->height / 2;
    tess_point corners[] = {turned(box->at, -x, -y, box->angle), turned(box->at, x, -y, box->angle),
                            turned(box->at, x, y, box->angle), turned(box->at, -x, y, box->angle)};
    fill(host, corners, 4, frame->height);
}

static void paint_disc(const Host *host, const tess_frame *frame, const tess_draw_command *disc)
{
    tess_point corners[DISC_SIDES];
    for (int i = 0; i < DISC_SIDES; i++) {
        corners[i] = turned(disc->at, disc->width / 2, 0, 360.0 * i / DISC_SIDES);
    }
    fill(host, corners, DISC_SIDES, frame->height);
}

/* This draws every outline a pixel thick. */
static void paint_polygon(const Host *host, const tess_frame *frame, const tess_draw_command *shape)
{
    const tess_point *corners = shape->polygon.corners;
    size_t count = shape->polygon.count;
    if (shape->polygon.outline == 0) {
        fill(host, corners, count, frame->height);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        tess_point next = corners[(i + 1) % count];
        SDL_RenderDrawLineF(host->renderer, (float)corners[i].x, (float)corners[i].y, (float)next.x,
                            (float)next.y);
    }
}

static void paint_image(Host *host, const tess_draw_command *command)
{
    SDL_Texture *texture = get(host, command->asset, AS_TEXTURE);
    SDL_Color tint = color_of(command->color);
    SDL_Rect from = {command->image.x, command->image.y, command->image.width,
                     command->image.height};
    SDL_FRect to = {(float)round(command->at.x - command->width / 2),
                    (float)round(command->at.y - command->height / 2), (float)command->width,
                    (float)command->height};
    int flips = (command->image.flip_x ? SDL_FLIP_HORIZONTAL : 0) |
                (command->image.flip_y ? SDL_FLIP_VERTICAL : 0);
    SDL_SetTextureColorMod(texture, tint.r, tint.g, tint.b);
    SDL_SetTextureAlphaMod(texture, tint.a);
    SDL_RenderCopyExF(host->renderer, texture, &from, &to, command->angle, NULL,
                      (SDL_RendererFlip)flips);
}

static void paint_line(Host *host, const tess_draw_command *command, const char *line, double top)
{
    const tess_asset *file = command->asset ? command->asset : &host->own_font;
    TTF_Font *font = get(host, file, (int)fmin(ceil(command->height), 1000));
    SDL_Surface *words = font ? TTF_RenderUTF8_Blended(font, line, color_of(command->color)) : NULL;
    if (words) {
        SDL_Texture *texture = SDL_CreateTextureFromSurface(host->renderer, words);
        SDL_FRect to = {(float)round(command->at.x - words->w * command->text.anchor.x),
                        (float)round(top), (float)words->w, (float)words->h};
        SDL_RenderCopyF(host->renderer, texture, NULL, &to);
        SDL_DestroyTexture(texture);
        SDL_FreeSurface(words);
    }
}

static void paint_text(Host *host, const tess_draw_command *command)
{
    char *lines = SDL_strdup(command->text.string);
    int count = 1;
    for (char *end = lines; end && (end = SDL_strchr(end, '\n')); count++) {
        *end++ = '\0';
    }
    double top = command->at.y - count * command->text.line_height * command->text.anchor.y;
    const char *line = lines;
    for (int i = 0; lines && i < count; i++, line += SDL_strlen(line) + 1) {
        paint_line(host, command, line, top + i * command->text.line_height);
    }
    SDL_free(lines);
}

static void set_color(const Host *host, uint32_t rgba)
{
    SDL_Color color = color_of(rgba);
    SDL_SetRenderDrawColor(host->renderer, color.r, color.g, color.b, color.a);
}

static void paint(Host *host, const tess_frame *frame)
{
    SDL_RenderSetLogicalSize(host->renderer, frame->width, frame->height);
    set_color(host, frame->background);
    SDL_RenderClear(host->renderer);
    for (size_t i = 0; i < frame->command_count; i++) {
        const tess_draw_command *command = frame->commands[i];
        set_color(host, command->color);
        switch (command->kind) {
        case TESS_DRAW_BOX:
            paint_box(host, frame, command);
            break;
        case TESS_DRAW_DISC:
            paint_disc(host, frame, command);
            break;
        case TESS_DRAW_IMAGE:
            paint_image(host, command);
            break;
        case TESS_DRAW_TEXT:
            paint_text(host, command);
            break;
        case TESS_DRAW_POLYGON:
            paint_polygon(host, frame, command);
            break;
        default: /* A later version's. */
            break;
        }
    }
    SDL_RenderPresent(host->renderer);
}

/* Sound */

static void set_level(int channel, const tess_sound *sound)
{
    Mix_SetPanning(channel, (Uint8)(sound->left * 255), (Uint8)(sound->right * 255));
}

/* Returns its channel, or -1. */
static int start_sound(Host *host, const tess_sound *sound)
{
    Mix_Chunk *chunk = get(host, sound->asset, AS_CHUNK);
    int channel = Mix_GroupAvailable(-1);
    if (!chunk || channel < 0) {
        return -1;
    }
    set_level(channel, sound);
    return Mix_PlayChannel(channel, chunk, sound->loops ? -1 : 0);
}

static void keep_looping(Host *host, const tess_sound *sound)
{
    for (int channel = 0; channel < CHANNELS; channel++) {
        Loop *loop = &host->loops[channel];
        if (loop->entity == sound->entity.bits && loop->asset == sound->asset->id) {
            loop->is_listed = true;
            set_level(channel, sound);
            return;
        }
    }
    int channel = start_sound(host, sound);
    if (channel >= 0) {
        host->loops[channel] = (Loop){sound->entity.bits, sound->asset->id, true};
    }
}

/* This cuts the old track off, where a game would fade it. */
static void follow_music(Host *host, const tess_sound *music)
{
    uint64_t wanted = music->asset ? music->asset->id : 0;
    Mix_VolumeMusic((int)(music->left * MIX_MAX_VOLUME));
    if (wanted == host->music) {
        return;
    }
    host->music = wanted;
    Mix_HaltMusic();
    if (music->asset) {
        Mix_FadeInMusic(get(host, music->asset, AS_MUSIC), music->loops ? -1 : 1,
                        (int)(music->fade * 1000));
    }
}

static void play(Host *host, const tess_frame *frame)
{
    static const tess_sound silence = {.kind = TESS_SOUND_MUSIC};
    const tess_sound *music = &silence;
    for (size_t i = 0; i < frame->sound_count; i++) {
        const tess_sound *sound = frame->sounds[i];
        if (sound->kind == TESS_SOUND_ONCE) {
            start_sound(host, sound);
        } else if (sound->kind == TESS_SOUND_LOOP) {
            keep_looping(host, sound);
        } else if (sound->kind == TESS_SOUND_MUSIC) {
            music = sound;
        }
    }
    follow_music(host, music);
    for (int channel = 0; channel < CHANNELS; channel++) {
        Loop *loop = &host->loops[channel];
        if (loop->entity != 0 && !loop->is_listed) {
            Mix_HaltChannel(channel);
            *loop = (Loop){0};
        }
        loop->is_listed = false;
    }
}

/* Input */

/* SDL's "Left Shift" is "left_shift". Keys whose names differ by more are passed over. */
static void give_key(const Host *host, const SDL_KeyboardEvent *event)
{
    char name[32];
    SDL_Scancode key = event->keysym.scancode;
    SDL_strlcpy(name, key == SDL_SCANCODE_RETURN ? "enter" : SDL_GetScancodeName(key), sizeof name);
    for (char *space = name; (space = SDL_strchr(space, ' '));) {
        *space = '_';
    }
    tess_input_key(host->world, SDL_strlwr(name), event->state == SDL_PRESSED);
}

/* False when the window is closed. */
static bool give_input(Host *host)
{
    static const char *const buttons[] = {"mouse_left", "mouse_middle", "mouse_right"};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool is_click = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
        if (event.type == SDL_QUIT) {
            return false;
        }
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
            give_key(host, &event.key);
        } else if (event.type == SDL_MOUSEMOTION) {
            host->mouse = (tess_point){event.motion.x, event.motion.y};
        } else if (is_click && event.button.button <= SDL_BUTTON_RIGHT) {
            tess_input_key(host->world, buttons[event.button.button - SDL_BUTTON_LEFT],
                           event.button.state == SDL_PRESSED);
        }
    }
    tess_input_mouse(host->world, host->mouse.x, host->mouse.y);
    return true;
}

/* The loop */

static bool check(const Host *host, tess_status status)
{
    if (status != TESS_OK) {
        fputs(tess_error(host->world), stderr);
    }
    return status == TESS_OK;
}

static bool run(Host *host, bool has_speakers)
{
    double owed = 0; /* Ticks that are due. */
    Uint64 then = SDL_GetTicks64();
    while (give_input(host) && !tess_quit_requested(host->world, NULL)) {
        Uint64 now = SDL_GetTicks64();
        double dt = fmin((double)(now - then) / 1000, 0.25);
        then = now;
        if (tess_files_changed(host->world)) {
            check(host,
                  tess_reload(host->world)); /* After a mistake, the game goes on as it was. */
        }
        owed += dt * tess_rate(host->world);
        for (int i = 0; i < (int)owed; i++) {
            if (!check(host, tess_step(host->world))) {
                return false;
            }
        }
        owed -= floor(owed);
        const tess_frame *frame;
        if (!check(host, tess_draw(host->world, owed, dt, &frame))) {
            return false;
        }
        if (has_speakers) {
            play(host, frame);
        }
        paint(host, frame);
        SDL_Delay(1); /* In case there is no vertical sync to wait for. */
    }
    return true;
}

/* The first frame tells the window's title and size, and has the world start gathering sounds. */
static bool open_window(Host *host)
{
    const tess_frame *frame;
    if (!check(host, tess_draw(host->world, 1, 0, &frame))) {
        return false;
    }
    if (SDL_Init(SDL_INIT_VIDEO) == 0 && TTF_Init() == 0) {
        host->window =
            SDL_CreateWindow(frame->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                             frame->width, frame->height, SDL_WINDOW_RESIZABLE);
    }
    if (host->window) {
        host->renderer = SDL_CreateRenderer(host->window, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (!host->renderer) {
        fprintf(stderr, "can't open a window: %s\n", SDL_GetError());
        return false;
    }
    SDL_SetRenderDrawBlendMode(host->renderer, SDL_BLENDMODE_BLEND);
    return true;
}

static bool open_speakers(void)
{
    return Mix_OpenAudio(48000, MIX_DEFAULT_FORMAT, 2, 1024) == 0 &&
           Mix_AllocateChannels(CHANNELS) == CHANNELS;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: sdl_host SCENE FONT.ttf\n", stderr);
        return EXIT_FAILURE;
    }
    Host host = {.own_font = {.path = argv[2]}};
    if (tess_world_create(NULL, &host.world) != TESS_OK) {
        return EXIT_FAILURE;
    }
    bool succeeded = check(&host, tess_load(host.world, argv[1])) && open_window(&host) &&
                     run(&host, open_speakers());
    tess_world_destroy(host.world);
    free_cache(&host);
    Mix_CloseAudio();
    SDL_DestroyRenderer(host.renderer);
    SDL_DestroyWindow(host.window);
    TTF_Quit();
    SDL_Quit();
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
