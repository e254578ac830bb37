/* The device of a build without SDL: files are taken on trust, and nothing is seen or heard. */
#include "modules/view/device.h"
#include "modules/view/image_size.h"
#include "modules/view/window.h"

const char *device_unavailable(void)
{
    return "this build of Tessera has no SDL; build it with -Dsdl=enabled";
}

const char *device_decode_asset(Asset *asset)
{
    if (asset->kind == ASSET_IMAGE) {
        ImageSize size = image_size_of(asset->bytes.bytes, asset->bytes.length);
        asset->width = size.width;
        asset->height = size.height;
    }
    buffer_free(&asset->bytes);
    return NULL;
}

void device_free_asset(Asset *asset)
{
    (void)asset;
}

const char *device_play_sound(Asset *sound, double volume)
{
    (void)sound;
    (void)volume;
    return NULL;
}

/* With no fonts to ask, each character is as wide as a typical one. */
const char *device_measure_line(TextRuler **ruler, Memory *memory, Asset *font, double size,
                                const char *line, size_t length, double *width)
{
    (void)ruler;
    (void)memory;
    (void)font;
    size_t characters = 0;
    for (size_t i = 0; i < length; i++) {
        characters += (line[i] & 0xc0) != 0x80;
    }
    *width = ceil((double)characters * size * 3 / 5);
    return NULL;
}

void device_free_ruler(TextRuler *ruler)
{
    (void)ruler;
}

const char *device_write_png(const DrawList *draw_list, Buffer *png)
{
    (void)draw_list;
    (void)png;
    return device_unavailable();
}

Window *window_open(Memory *memory, const char *title, int width, int height, const char **why)
{
    (void)memory;
    (void)title;
    (void)width;
    (void)height;
    *why = device_unavailable();
    return NULL;
}

void window_close(Window *window)
{
    (void)window;
}

bool window_next_event(Window *window, WindowEvent *event)
{
    (void)window;
    (void)event;
    return false;
}

void window_take_text(Window *window, bool takes)
{
    (void)window;
    (void)takes;
}

Point window_pointer(const Window *window)
{
    (void)window;
    return (Point){0};
}

Point window_to_frame(const Window *window, Point in_window)
{
    (void)window;
    return in_window;
}

Point window_size(const Window *window)
{
    (void)window;
    return (Point){0};
}

void window_keep_bottom_clear(Window *window, double height)
{
    (void)window;
    (void)height;
}

const char *window_show(Window *window, const char *title, const DrawList *draw_list,
                        const DrawList *overlay)
{
    (void)window;
    (void)title;
    (void)draw_list;
    (void)overlay;
    return device_unavailable();
}

bool window_show_message(const char *title, const char *text)
{
    (void)title;
    (void)text;
    return false;
}
