#include "modules/view/picking.h"

#include <math.h>

static const uint32_t OUTLINE_COLOR = 0xff40ffff;
static const double THICKNESS = 2;
static const double GAP = 3;
static const double UNSEEN_SIZE = 12; /* For an entity that draws nothing. */

/* Only the font knows a text's true size. These are typical, as shares of the text's `size`. */
static const double LETTER_WIDTH = 0.6;
static const double LINE_HEIGHT = 1.25;

static Point half_size_of(const Picture *picture, const Mark *mark)
{
    if (mark->kind != MARK_TEXT) {
        return (Point){mark->width / 2, mark->height / 2};
    }
    double lines = 1;
    double letters = 0;
    double most_letters = 0;
    for (uint32_t i = 0; i < mark->text.length && !picture->failed; i++) {
        char byte = picture->words.bytes[mark->text.start + i];
        lines += byte == '\n';
        letters = byte == '\n' ? 0 : letters + ((byte & 0xc0) != 0x80);
        most_letters = fmax(most_letters, letters);
    }
    return (Point){most_letters * LETTER_WIDTH * mark->height / 2,
                   lines * LINE_HEIGHT * mark->height / 2};
}

static bool covers(const Picture *picture, const Mark *mark, Point at)
{
    Point half = half_size_of(picture, mark);
    Point offset =
        point_turned((Point){0}, (Point){at.x - mark->at.x, at.y - mark->at.y}, -mark->angle);
    return mark->kind == MARK_DISC ? hypot(offset.x, offset.y) <= half.x
                                   : fabs(offset.x) <= half.x && fabs(offset.y) <= half.y;
}

static Point place_on_screen(const View *view, uint32_t slot, double progress)
{
    Lens lens = view->picture.lens;
    Point at = motion_pose(&view->motion, slot, progress).at;
    return (Point){at.x * lens.zoom + lens.shift.x, at.y * lens.zoom + lens.shift.y};
}

static uint32_t nearest_slot(const View *view, Point at)
{
    uint32_t nearest = 0;
    double least = INFINITY;
    BITSET_EACH (slot, &view->motion.positions->present) {
        Point place = place_on_screen(view, slot, 1);
        double distance = hypot(place.x - at.x, place.y - at.y);
        if (distance < least) {
            least = distance;
            nearest = slot;
        }
    }
    return nearest;
}

Entity view_pick(const View *view, Point at)
{
    const Store *store = &view->motion.world->store;
    const Picture *picture = &view->picture;
    for (uint32_t i = picture->marks.count; i-- > 0;) {
        const Mark *mark = &picture->marks.items[i];
        if (mark->owner != 0 && store_alive(store, mark->owner) && covers(picture, mark, at)) {
            return mark->owner;
        }
    }
    return store_entity(store, nearest_slot(view, at));
}

static void outline_mark(Picture *picture, Mark mark)
{
    Mark style = {.color = OUTLINE_COLOR, .at = mark.at};
    Point half = half_size_of(picture, &mark);
    double x = half.x + GAP;
    double y = half.y + GAP;
    const Point corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}, {-x, -y}};
    for (size_t i = 1; i < COUNT_OF(corners); i++) {
        picture_add_line(picture, style, point_turned(mark.at, corners[i - 1], mark.angle),
                         point_turned(mark.at, corners[i], mark.angle), THICKNESS);
    }
}

void view_outline(View *view, Entity entity, double progress)
{
    Picture *picture = &view->picture;
    uint32_t slot = entity_slot(entity);
    Mark found = {0};
    /* The lowest is its shape or sprite, rather than the label on that. */
    for (uint32_t i = 0; i < picture->marks.count && found.owner == 0; i++) {
        if (picture->marks.items[i].owner == entity) {
            found = picture->marks.items[i];
        }
    }
    if (found.owner == 0 && pool_has(view->motion.positions, slot)) {
        found = (Mark){.kind = MARK_BOX,
                       .owner = entity,
                       .at = place_on_screen(view, slot, progress),
                       .width = UNSEEN_SIZE,
                       .height = UNSEEN_SIZE};
    }
    if (found.owner != 0) {
        Lens lens = picture->lens;
        picture->lens = PLAIN_LENS;
        outline_mark(picture, found);
        picture->lens = lens;
    }
}
