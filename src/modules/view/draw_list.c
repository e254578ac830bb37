/* Adds commands to a draw list, leaves out those that can't be seen, and sorts the rest. */
#include "modules/view/draw_list.h"

#include "modules/transform/transform.h"

#include <math.h>
#include <stdlib.h>

void draw_list_begin(DrawList *draw_list, Memory *memory, int width, int height)
{
    *draw_list =
        (DrawList){memory,
                   width,
                   height,
                   .transform = IDENTITY_TRANSFORM,
                   .depth = INFINITY,
                   .commands = {draw_list->commands.items, 0, draw_list->commands.capacity},
                   .words = draw_list->words,
                   .corners = {draw_list->corners.items, 0, draw_list->corners.capacity}};
    draw_list->words.memory = memory;
    buffer_clear(&draw_list->words);
}

void draw_list_free(DrawList *draw_list)
{
    mem_free(draw_list->commands.items);
    buffer_free(&draw_list->words);
    mem_free(draw_list->corners.items);
}

/* The tests are written so that a NaN fails them. */
static bool can_be_seen(const DrawList *draw_list, const DrawCommand *command)
{
    double reach = draw_command_reach(command);
    return command->width > 0 && command->height > 0 && (command->color & 0xff) != 0 &&
           isfinite(reach + command->angle) && command->at.x + reach > 0 &&
           command->at.y + reach > 0 && command->at.x - reach < draw_list->width &&
           command->at.y - reach < draw_list->height;
}

static inline Point to_screen(const ViewTransform *transform, Point at)
{
    return (Point){at.x * transform->zoom + transform->shift.x,
                   at.y * transform->zoom + transform->shift.y};
}

static inline void move_to_screen(const ViewTransform *transform, DrawCommand *command)
{
    command->at = to_screen(transform, command->at);
    command->width *= transform->zoom;
    command->height *= transform->zoom;
}

bool draw_list_may_show(const DrawList *draw_list, DrawCommand command)
{
    move_to_screen(&draw_list->transform, &command);
    return can_be_seen(draw_list, &command);
}

void draw_list_add(DrawList *draw_list, DrawCommand command)
{
    move_to_screen(&draw_list->transform, &command);
    if (command.sort_y) {
        command.depth = to_screen(&draw_list->transform, (Point){0, command.depth}).y;
    } else {
        command.depth = draw_list->depth;
    }
    command.on_screen = draw_list->on_screen;
    command.owner = draw_list->owner;
    command.sequence = draw_list->commands.count;
    if (!can_be_seen(draw_list, &command)) {
        return;
    }
    if (!ARRAY_PUSH(draw_list->memory, draw_list->commands, command)) {
        draw_list->failed = true;
    }
}

void draw_list_add_text(DrawList *draw_list, DrawCommand command, const char *text, size_t length)
{
    uint32_t count = draw_list->commands.count;
    command.kind = DRAW_TEXT;
    command.width = draw_text_width_at_most(command.height, length);
    command.text.start = (uint32_t)draw_list->words.length;
    command.text.length = (uint32_t)length;
    draw_list_add(draw_list, command);
    if (draw_list->commands.count > count) {
        buffer_append(&draw_list->words, text, length);
        draw_list->failed |= draw_list->words.failed || draw_list->words.length > UINT32_MAX;
    }
}

void draw_list_add_line(DrawList *draw_list, DrawCommand style, Point from, Point to,
                        double thickness)
{
    style.kind = DRAW_BOX;
    style.at = (Point){(from.x + to.x) / 2, (from.y + to.y) / 2};
    style.width = hypot(to.x - from.x, to.y - from.y);
    style.height = thickness;
    style.angle = atan2(to.y - from.y, to.x - from.x) / RADIANS_A_DEGREE;
    draw_list_add(draw_list, style);
}

enum {
    MOST_RING_SIDES = 180,
    THICKEST_RING_OF_LINES = 2 /* In pixels. Lines overlap inside a bend and gape outside it. */
};

static int ring_sides(const DrawList *draw_list, double radius)
{
    return (int)fmin(fmax(4 * sqrt(radius * draw_list->transform.zoom), 12), MOST_RING_SIDES);
}

/* One polygon, which goes round the outer edge and then back round the inner. */
static void add_band(DrawList *draw_list, DrawCommand style, double inner, double outer)
{
    int sides = ring_sides(draw_list, outer);
    double coordinates[4 * (MOST_RING_SIDES + 1)];
    uint32_t count = 0;
    for (int i = 0; i <= 2 * sides + 1; i++) {
        int corner = (i <= sides ? i : 2 * sides + 1 - i) % sides;
        Point reach = {i <= sides ? outer : inner, 0};
        Point at = point_turned(style.at, reach, 360.0 * corner / sides);
        coordinates[count++] = at.x;
        coordinates[count++] = at.y;
    }
    draw_list_add_polygon(draw_list, style, coordinates, count / 2, 0);
}

void draw_list_add_ring(DrawList *draw_list, DrawCommand style, double radius, double thickness)
{
    if (thickness * draw_list->transform.zoom > THICKEST_RING_OF_LINES) {
        add_band(draw_list, style, radius - thickness / 2, radius + thickness / 2);
        return;
    }
    int sides = ring_sides(draw_list, radius);
    Point from = {style.at.x + radius, style.at.y};
    for (int i = 1; i <= sides; i++) {
        Point to = point_turned(style.at, (Point){radius, 0}, 360.0 * i / sides);
        draw_list_add_line(draw_list, style, from, to, thickness);
        from = to;
    }
}

/* Makes the command's box the smallest that holds the corners. */
static void enclose(DrawCommand *command, const double *coordinates, uint32_t count)
{
    Point least = {INFINITY, INFINITY};
    Point most = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        least = (Point){fmin(least.x, coordinates[2 * i]), fmin(least.y, coordinates[2 * i + 1])};
        most = (Point){fmax(most.x, coordinates[2 * i]), fmax(most.y, coordinates[2 * i + 1])};
    }
    command->at = (Point){(least.x + most.x) / 2, (least.y + most.y) / 2};
    command->width = most.x - least.x;
    command->height = most.y - least.y;
}

void draw_list_add_polygon(DrawList *draw_list, DrawCommand style, const double *coordinates,
                           uint32_t count, double outline)
{
    style.kind = DRAW_POLYGON;
    style.polygon.start = draw_list->corners.count;
    style.polygon.count = count;
    style.polygon.outline = outline * draw_list->transform.zoom;
    enclose(&style, coordinates, count);
    if (!draw_list_may_show(draw_list, style)) {
        return;
    }
    if (!ARRAY_RESERVE(draw_list->memory, draw_list->corners,
                       (size_t)draw_list->corners.count + count)) {
        draw_list->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        draw_list->corners.items[draw_list->corners.count++] =
            to_screen(&draw_list->transform, (Point){coordinates[2 * i], coordinates[2 * i + 1]});
    }
    draw_list_add(draw_list, style);
}

static int compare_commands(const void *first, const void *second)
{
    const DrawCommand *a = first;
    const DrawCommand *b = second;
    if (a->on_screen != b->on_screen) {
        return a->on_screen ? 1 : -1;
    }
    if (a->layer != b->layer) {
        return a->layer > b->layer ? 1 : -1;
    }
    if (a->depth != b->depth) {
        return a->depth > b->depth ? 1 : -1;
    }
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void draw_list_sort(DrawList *draw_list)
{
    DrawCommand *commands = draw_list->commands.items;
    for (uint32_t i = 1; i < draw_list->commands.count; i++) {
        if (compare_commands(&commands[i - 1], &commands[i]) > 0) {
            qsort(commands, draw_list->commands.count, sizeof *commands, compare_commands);
            return;
        }
    }
}
