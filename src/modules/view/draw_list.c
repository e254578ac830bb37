#include "modules/view/draw_list.h"

#include "modules/transform/transform.h"

#include <math.h>
#include <stdlib.h>

void picture_begin(Picture *picture, Memory *memory, int width, int height)
{
    *picture = (Picture){memory,
                         width,
                         height,
                         .lens = PLAIN_LENS,
                         .marks = {picture->marks.items, 0, picture->marks.capacity},
                         .words = picture->words};
    picture->words.memory = memory;
    buffer_clear(&picture->words);
}

void picture_free(Picture *picture)
{
    mem_free(picture->marks.items);
    buffer_free(&picture->words);
}

Point point_turned(Point origin, Point offset, double degrees)
{
    double cosine = degrees == 0 ? 1 : cos(degrees * RADIANS_A_DEGREE);
    double sine = degrees == 0 ? 0 : sin(degrees * RADIANS_A_DEGREE);
    return (Point){origin.x + offset.x * cosine - offset.y * sine,
                   origin.y + offset.x * sine + offset.y * cosine};
}

/* The tests are written so that a NaN fails them. */
static bool can_be_seen(const Picture *picture, const Mark *mark)
{
    double reach = (mark->width + mark->height) / 2;
    return mark->width > 0 && mark->height > 0 && (mark->color & 0xff) != 0 &&
           isfinite(reach + mark->angle) && mark->at.x + reach > 0 && mark->at.y + reach > 0 &&
           mark->at.x - reach < picture->width && mark->at.y - reach < picture->height;
}

void picture_add(Picture *picture, Mark mark)
{
    const Lens *lens = &picture->lens;
    mark.at =
        (Point){mark.at.x * lens->zoom + lens->shift.x, mark.at.y * lens->zoom + lens->shift.y};
    mark.width *= lens->zoom;
    mark.height *= lens->zoom;
    mark.on_screen = picture->on_screen;
    mark.owner = picture->owner;
    mark.sequence = picture->marks.count;
    if (can_be_seen(picture, &mark) && !ARRAY_PUSH(picture->memory, picture->marks, mark)) {
        picture->failed = true;
    }
}

void picture_add_text(Picture *picture, Mark mark, const char *text, size_t length)
{
    uint32_t count = picture->marks.count;
    mark.kind = MARK_TEXT;
    /* Only the font knows the true extent. No byte takes more than this, across or down. */
    mark.width = 4 * mark.height * (double)length;
    mark.text.start = (uint32_t)picture->words.length;
    mark.text.length = (uint32_t)length;
    picture_add(picture, mark);
    if (picture->marks.count > count) {
        buffer_append(&picture->words, text, length);
        picture->failed |= picture->words.failed || picture->words.length > UINT32_MAX;
    }
}

void picture_add_line(Picture *picture, Mark style, Point from, Point to, double thickness)
{
    style.kind = MARK_BOX;
    style.at = (Point){(from.x + to.x) / 2, (from.y + to.y) / 2};
    style.width = hypot(to.x - from.x, to.y - from.y);
    style.height = thickness;
    style.angle = atan2(to.y - from.y, to.x - from.x) / RADIANS_A_DEGREE;
    picture_add(picture, style);
}

void picture_add_ring(Picture *picture, Mark style, double radius, double thickness)
{
    int sides = (int)fmin(fmax(4 * sqrt(radius * picture->lens.zoom), 12), 180);
    Point from = {style.at.x + radius, style.at.y};
    for (int i = 1; i <= sides; i++) {
        Point to = point_turned(style.at, (Point){radius, 0}, 360.0 * i / sides);
        picture_add_line(picture, style, from, to, thickness);
        from = to;
    }
}

static int compare_marks(const void *first, const void *second)
{
    const Mark *a = first;
    const Mark *b = second;
    if (a->on_screen != b->on_screen) {
        return a->on_screen ? 1 : -1;
    }
    if (a->layer != b->layer) {
        return a->layer > b->layer ? 1 : -1;
    }
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void picture_sort(Picture *picture)
{
    Mark *marks = picture->marks.items;
    for (uint32_t i = 1; i < picture->marks.count; i++) {
        if (compare_marks(&marks[i - 1], &marks[i]) > 0) {
            qsort(marks, picture->marks.count, sizeof *marks, compare_marks);
            return;
        }
    }
}
