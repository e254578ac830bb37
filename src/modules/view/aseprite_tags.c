/* Plays a sheet's tags as Aseprite does. The frame depends on the time alone, so an Animation needs
 * no more state for a tag than for a clip. */
#include "modules/view/aseprite.h"

#include <math.h>
#include <string.h>

/* Time is summed tick by tick, and so may fall just short of a frame's exact start. */
static const double SLACK_MILLISECONDS = 1e-4;

const AsepriteTag *aseprite_find_tag(const AsepriteSheet *sheet, const char *name)
{
    for (uint32_t i = 0; i < sheet->tag_count; i++) {
        if (strcmp(sheet->tags[i].name, name) == 0) {
            return &sheet->tags[i];
        }
    }
    return NULL;
}

/* One run over a tag's frames. */
typedef struct Pass {
    const AsepriteFrame *frames;
    uint32_t first;
    uint32_t last;
    bool is_backward;
} Pass;

static double length_of(Pass pass)
{
    return (double)(pass.frames[pass.last].end - pass.frames[pass.first].start);
}

static uint32_t end_of(Pass pass)
{
    return pass.is_backward ? pass.first : pass.last;
}

static uint32_t frame_within(Pass pass, double milliseconds)
{
    int64_t time = pass.is_backward ? pass.frames[pass.last].end - 1 - (int64_t)milliseconds
                                    : pass.frames[pass.first].start + (int64_t)milliseconds;
    uint32_t low = pass.first;
    uint32_t high = pass.last;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (time < pass.frames[middle].end) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/* The frame at a turn is shown once, so a pass that follows one starts with its neighbour. */
static Pass pass_after_turn(Pass whole, bool is_backward)
{
    whole.is_backward = is_backward;
    if (is_backward) {
        whole.last--;
    } else {
        whole.first++;
    }
    return whole;
}

/* The time is from the end of the opening pass. */
static uint32_t frame_after_turning(Pass opening, uint32_t passes, double milliseconds)
{
    Pass back = pass_after_turn(opening, !opening.is_backward);
    Pass forth = pass_after_turn(opening, opening.is_backward);
    double period = length_of(back) + length_of(forth);
    double within = fmod(milliseconds, period);
    bool is_back = within < length_of(back);
    double finished = 1 + 2 * floor(milliseconds / period) + !is_back;
    if (passes > 0 && finished >= passes) {
        return end_of(passes % 2 == 0 ? back : forth);
    }
    return is_back ? frame_within(back, within) : frame_within(forth, within - length_of(back));
}

uint32_t aseprite_frame_at(const AsepriteSheet *sheet, const AsepriteTag *tag, double seconds)
{
    ASSERT(tag->first <= tag->last && tag->last < sheet->frame_count);
    Pass pass = {sheet->frames, tag->first, tag->last, tag->starts_backward};
    double milliseconds = floor(seconds * 1000 + SLACK_MILLISECONDS);
    if (!isfinite(milliseconds) || milliseconds < 0) {
        milliseconds = 0;
    }
    if (tag->turns && tag->first < tag->last && milliseconds >= length_of(pass)) {
        return frame_after_turning(pass, tag->passes, milliseconds - length_of(pass));
    }
    if (tag->passes > 0 && milliseconds >= tag->passes * length_of(pass)) {
        return end_of(pass);
    }
    return frame_within(pass, fmod(milliseconds, length_of(pass)));
}
