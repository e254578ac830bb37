/* window.h on SDL. */
#include "modules/view/sdl/events.h"
#include "modules/view/sdl/mixer.h"
#include "modules/view/sdl/renderer.h"

enum {
    USUAL_REFRESH_RATE = 60,
};

struct Window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    Renderer scene;
    Renderer overlay;
    Gamepads gamepads;
    int width; /* As last asked for. The player may have resized it since. */
    int height;
    bool fullscreen; /* Likewise. */
    Uint64 shown_at;
    Uint32 subsystems;
    bool has_mixer;
    bool takes_text;
};

static bool start_subsystem(Window *window, Uint32 subsystem)
{
    if (SDL_InitSubSystem(subsystem) != 0) {
        return false;
    }
    window->subsystems |= subsystem;
    return true;
}

/* With no display SDL falls back on a driver that shows nothing, which only a user who names it
 * can want. */
static bool start_video(Window *window)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
#ifdef __linux__
    /* Wayland can't be there, and would print an error of its own if it were tried. */
    if (!SDL_getenv("XDG_RUNTIME_DIR") && !SDL_getenv("WAYLAND_DISPLAY")) {
        SDL_SetHint("SDL_VIDEODRIVER", "x11,kmsdrm");
    }
#endif
    if (!start_subsystem(window, SDL_INIT_VIDEO)) {
        return false;
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    const char *named = SDL_getenv("SDL_VIDEODRIVER");
    return (named && named[0] != '\0') ||
           (SDL_strcmp(driver, "offscreen") != 0 && SDL_strcmp(driver, "dummy") != 0 &&
            SDL_strcmp(driver, "evdev") != 0);
}

/* A game can be played without these. */
static void start_pads_and_sound(Window *window)
{
    start_subsystem(window, SDL_INIT_GAMECONTROLLER);
    window->has_mixer = mixer_open();
}

static const char *create(Window *window, Memory *memory, const char *title)
{
    if (!start_video(window)) {
        return "there is no display; 'tessera run' needs none, and its --screenshot draws a frame";
    }
    window->handle =
        SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, window->width,
                         window->height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window->handle) {
        return SDL_GetError();
    }
    window->renderer = SDL_CreateRenderer(window->handle, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!window->renderer || !renderer_init(&window->scene, memory, window->renderer, false) ||
        !renderer_init(&window->overlay, memory, window->renderer, true)) {
        return SDL_GetError();
    }
    /* Otherwise holding a letter may bring up the system's list of accents. */
    SDL_StopTextInput();
    start_pads_and_sound(window);
    return NULL;
}

Window *window_open(Memory *memory, const char *title, int width, int height, const char **why)
{
    Window *window = mem_alloc(memory, sizeof *window);
    if (!window) {
        *why = "out of memory";
        return NULL;
    }
    *window = (Window){.gamepads = {memory}, .width = width, .height = height};
    const char *problem = create(window, memory, title);
    if (!problem) {
        return window;
    }
    /* Closing may leave an error of its own in SDL's one message. */
    char reason[256];
    SDL_strlcpy(reason, problem, sizeof reason);
    window_close(window);
    SDL_SetError("%s", reason);
    *why = SDL_GetError();
    return NULL;
}

void window_close(Window *window)
{
    if (!window) {
        return;
    }
    renderer_free(&window->scene);
    renderer_free(&window->overlay);
    gamepads_free(&window->gamepads);
    if (window->renderer) {
        SDL_DestroyRenderer(window->renderer);
    }
    if (window->handle) {
        SDL_DestroyWindow(window->handle);
    }
    if (window->has_mixer) {
        mixer_close();
    }
    SDL_QuitSubSystem(window->subsystems);
    if (SDL_WasInit(0) == 0) {
        SDL_Quit();
    }
    mem_free(window);
}

bool window_next_event(Window *window, WindowEvent *event)
{
    if (window->gamepads.numbered.count > 0) {
        *event = window->gamepads.numbered;
        window->gamepads.numbered.count = 0;
        return true;
    }
    for (SDL_Event raw; SDL_PollEvent(&raw);) {
        *event = event_translate(&raw, &window->gamepads);
        if (event->closes || event->count > 0 || event->notches != 0 || event->moves ||
            event->typed[0] != '\0') {
            return true;
        }
    }
    return false;
}

void window_take_text(Window *window, bool takes)
{
    if (takes && !window->takes_text) {
        SDL_StartTextInput();
    } else if (!takes && window->takes_text) {
        SDL_StopTextInput();
    }
    window->takes_text = takes;
}

Point window_size(const Window *window)
{
    int width;
    int height;
    SDL_GetWindowSize(window->handle, &width, &height);
    return (Point){width, height};
}

Point window_pointer(const Window *window)
{
    int x;
    int y;
    SDL_GetMouseState(&x, &y);
    return window_to_frame(window, (Point){x, y});
}

Point window_to_frame(const Window *window, Point in_window)
{
    int pixels_across = 0;
    SDL_GetRendererOutputSize(window->renderer, &pixels_across, NULL);
    double density = pixels_across / window_size(window).x;
    const Renderer *scene = &window->scene;
    return (Point){(in_window.x * density - scene->area.x) / scene->scale,
                   (in_window.y * density - scene->area.y) / scene->scale};
}

void window_keep_bottom_clear(Window *window, double height)
{
    /* The scene always keeps half. */
    window->scene.bottom_share = SDL_min(height / SDL_max(window_size(window).y, 1), 0.5);
}

static void follow_settings(Window *window, const char *title, const DrawList *draw_list)
{
    if (SDL_strcmp(title, SDL_GetWindowTitle(window->handle)) != 0) {
        SDL_SetWindowTitle(window->handle, title);
    }
    if (draw_list->width != window->width || draw_list->height != window->height) {
        window->width = draw_list->width;
        window->height = draw_list->height;
        SDL_SetWindowSize(window->handle, window->width, window->height);
    }
    if (draw_list->fullscreen != window->fullscreen) {
        window->fullscreen = draw_list->fullscreen;
        SDL_SetWindowFullscreen(window->handle,
                                window->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    }
}

/* Presenting doesn't wait on every driver, nor while the window is hidden. The wait here is a
 * little short, so that it never makes a display that does wait miss its turn. */
static void keep_pace(Window *window)
{
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode);
    Uint64 least = (Uint64)(850 / (mode.refresh_rate > 0 ? mode.refresh_rate : USUAL_REFRESH_RATE));
    Uint64 passed = SDL_GetTicks64() - window->shown_at;
    if (passed < least) {
        SDL_Delay((Uint32)(least - passed));
    }
    window->shown_at = SDL_GetTicks64();
}

const char *window_show(Window *window, const char *title, const DrawList *draw_list,
                        const DrawList *overlay)
{
    follow_settings(window, title, draw_list);
    renderer_clear(&window->scene, draw_list);
    const char *problem = renderer_paint(&window->scene, draw_list);
    /* With no font for it, its words are still on the terminal. */
    renderer_paint(&window->overlay, overlay);
    SDL_RenderPresent(window->renderer);
    keep_pace(window);
    return problem;
}

bool window_show_message(const char *title, const char *text)
{
    return SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, title, text, SDL_GetKeyboardFocus()) == 0;
}
