/* Finds what is drawn at a point, and outlines the inspector's selection. */
#include "modules/view/picking.h"

#include "ecs/enabled.h"

#include <math.h>

static const uint32_t OUTLINE_COLOR = 0xff40ffff;
static const double THICKNESS = 2;
static const double GAP = 3;
static const double UNSEEN_SIZE = 12; /* For an entity that draws nothing. */

/* Only the font knows a text's true size. These are typical, as shares of the text's `size`. */
static const double LETTER_WIDTH = 0.6;
static const double LINE_HEIGHT = 1.25;

static Point half_size_of(const DrawList *draw_list, const DrawCommand *command)
{
    if (command->kind != DRAW_TEXT) {
        return (Point){command->width / 2, command->height / 2};
    }
    double lines = 1;
    double letters = 0;
    double most_letters = 0;
    for (uint32_t i = 0; i < command->text.length && !draw_list->failed; i++) {
        char byte = draw_list->words.bytes[command->text.start + i];
        lines += byte == '\n';
        letters = byte == '\n' ? 0 : letters + ((byte & 0xc0) != 0x80);
        most_letters = fmax(most_letters, letters);
    }
    return (Point){most_letters * LETTER_WIDTH * command->height / 2,
                   lines * LINE_HEIGHT * command->height / 2};
}

static Point centre_of(const DrawCommand *command, Point half)
{
    if (command->kind != DRAW_TEXT) {
        return command->at;
    }
    return (Point){command->at.x + (1 - 2 * command->text.across) * half.x, command->at.y};
}

static bool covers(const DrawList *draw_list, const DrawCommand *command, Point at)
{
    Point half = half_size_of(draw_list, command);
    Point centre = centre_of(command, half);
    Point offset =
        point_turned((Point){0}, (Point){at.x - centre.x, at.y - centre.y}, -command->angle);
    return command->kind == DRAW_DISC ? hypot(offset.x, offset.y) <= half.x
                                      : fabs(offset.x) <= half.x && fabs(offset.y) <= half.y;
}

static Point place_on_screen(const View *view, uint32_t slot, double progress)
{
    ViewTransform transform = view->draw_list.transform;
    Point at = interpolation_pose(&view->interpolation, slot, progress).at;
    return (Point){at.x * transform.zoom + transform.shift.x,
                   at.y * transform.zoom + transform.shift.y};
}

static uint32_t nearest_slot(const View *view, Point at)
{
    uint32_t nearest = 0;
    double least = INFINITY;
    BITSET_EACH (slot, &view->interpolation.positions->present) {
        Point place = place_on_screen(view, slot, 1);
        double distance = hypot(place.x - at.x, place.y - at.y);
        if (distance < least && !enabled_is_hidden(&view->interpolation.world->store, slot)) {
            least = distance;
            nearest = slot;
        }
    }
    return nearest;
}

Entity picking_entity_at(const View *view, Point at)
{
    const Store *store = &view->interpolation.world->store;
    const DrawList *draw_list = &view->draw_list;
    for (uint32_t i = draw_list->commands.count; i-- > 0;) {
        const DrawCommand *command = &draw_list->commands.items[i];
        if (command->owner != 0 && store_alive(store, command->owner) &&
            covers(draw_list, command, at)) {
            return command->owner;
        }
    }
    return store_entity(store, nearest_slot(view, at));
}

static void outline_command(DrawList *draw_list, DrawCommand command)
{
    DrawCommand style = {.color = OUTLINE_COLOR, .at = command.at};
    Point half = half_size_of(draw_list, &command);
    command.at = centre_of(&command, half);
    double x = half.x + GAP;
    double y = half.y + GAP;
    const Point corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}, {-x, -y}};
    for (size_t i = 1; i < COUNT_OF(corners); i++) {
        draw_list_add_line(draw_list, style,
                           point_turned(command.at, corners[i - 1], command.angle),
                           point_turned(command.at, corners[i], command.angle), THICKNESS);
    }
}

void picking_add_outline(View *view, Entity entity, double progress)
{
    ASSERT(store_alive(&view->interpolation.world->store, entity));
    DrawList *draw_list = &view->draw_list;
    uint32_t slot = entity_slot(entity);
    DrawCommand found = {0};
    /* The lowest is its shape or sprite, rather than the label on that. */
    for (uint32_t i = 0; i < draw_list->commands.count && found.owner == 0; i++) {
        if (draw_list->commands.items[i].owner == entity) {
            found = draw_list->commands.items[i];
        }
    }
    if (found.owner == 0 && pool_has(view->interpolation.positions, slot)) {
        found = (DrawCommand){.kind = DRAW_BOX,
                              .owner = entity,
                              .at = place_on_screen(view, slot, progress),
                              .width = UNSEEN_SIZE,
                              .height = UNSEEN_SIZE};
    }
    if (found.owner != 0) {
        ViewTransform transform = draw_list->transform;
        draw_list->transform = IDENTITY_TRANSFORM;
        outline_command(draw_list, found);
        draw_list->transform = transform;
    }
}
