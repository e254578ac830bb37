/* The implicit part of Unicode's bidirectional algorithm. A line goes the way of its first letter.
 * Numbers always go left to right. Spaces and punctuation go the way of what is on both sides of
 * them, or else the line's. Explicit embeddings and the pairing of brackets are left out. */
#include "modules/view/sdl/text_runs.h"

#include "base/utf8.h"

#include <hb.h>
#include <string.h>

enum {
    LONGEST_RUN = 64, /* In letters. It bounds the picture that one run needs. */
    LEFT_TO_RIGHT_MARK = 0x200e,
    RIGHT_TO_LEFT_MARK = 0x200f,
};

static const char REPLACEMENT[] = "\xef\xbf\xbd";

typedef enum Flow {
    FLOW_LEFT_TO_RIGHT,
    FLOW_RIGHT_TO_LEFT,
    FLOW_NUMBER, /* Once resolved, only one that follows right-to-left text. */
    FLOW_NEUTRAL,
} Flow;

typedef struct Letter {
    const char *bytes;
    hb_script_t script;
    Flow flow;
    uint8_t length;
    bool is_mark; /* It belongs with the letter before it. */
} Letter;

static uint32_t code_point_of(const Letter *letter)
{
    const unsigned char *bytes = (const unsigned char *)letter->bytes;
    uint32_t code = letter->length == 1 ? bytes[0] : bytes[0] & (0x7fU >> letter->length);
    for (size_t i = 1; i < letter->length; i++) {
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return code;
}

static void classify(Letter *letter)
{
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    uint32_t code = code_point_of(letter);
    hb_unicode_general_category_t category = hb_unicode_general_category(unicode, code);
    letter->script = hb_unicode_script(unicode, code);
    letter->is_mark = letter->script == HB_SCRIPT_INHERITED ||
                      category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
                      category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK;
    if (category == HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER) {
        letter->flow = FLOW_NUMBER;
    } else if (code == RIGHT_TO_LEFT_MARK ||
               hb_script_get_horizontal_direction(letter->script) == HB_DIRECTION_RTL) {
        letter->flow = FLOW_RIGHT_TO_LEFT;
    } else if (code != LEFT_TO_RIGHT_MARK && letter->script == HB_SCRIPT_COMMON) {
        letter->flow = FLOW_NEUTRAL;
    } else {
        letter->flow = FLOW_LEFT_TO_RIGHT;
    }
}

/* There must be room for a letter for each byte. Returns how many there are. */
static uint32_t read_letters(Letter *letters, const char *line, size_t length)
{
    uint32_t count = 0;
    for (size_t at = 0; at < length; count++) {
        Letter *letter = &letters[count];
        size_t taken = utf8_character_length(line + at, length - at);
        if ((unsigned char)line[at] < ' ') {
            *letter = (Letter){" ", .length = 1};
        } else if (taken == 0) {
            *letter = (Letter){REPLACEMENT, .length = sizeof REPLACEMENT - 1};
        } else {
            *letter = (Letter){line + at, .length = (uint8_t)taken};
        }
        at += taken > 0 ? taken : 1;
        classify(letter);
        if (letter->is_mark && count > 0) {
            letter->flow = letters[count - 1].flow;
        }
    }
    return count;
}

static Flow flow_of_line(const Letter *letters, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (letters[i].flow == FLOW_LEFT_TO_RIGHT || letters[i].flow == FLOW_RIGHT_TO_LEFT) {
            return letters[i].flow;
        }
    }
    return FLOW_LEFT_TO_RIGHT;
}

/* As in 1,000.5 and 3/10, and in 50% and $5. */
static bool is_part_of_number(const Letter *letters, uint32_t count, uint32_t at)
{
    bool follows = at > 0 && letters[at - 1].flow == FLOW_NUMBER;
    bool precedes = at + 1 < count && letters[at + 1].flow == FLOW_NUMBER;
    if (strchr(".,:/+-", letters[at].bytes[0])) {
        return follows && precedes;
    }
    return strchr("%$#", letters[at].bytes[0]) && (follows || precedes);
}

static void resolve_numbers(Letter *letters, uint32_t count, Flow line)
{
    for (uint32_t i = 0; i < count; i++) {
        if (is_part_of_number(letters, count, i)) {
            letters[i].flow = FLOW_NUMBER;
        }
    }
    Flow last = line;
    for (uint32_t i = 0; i < count; i++) {
        if (letters[i].flow == FLOW_NUMBER && last == FLOW_LEFT_TO_RIGHT) {
            letters[i].flow = FLOW_LEFT_TO_RIGHT;
        } else if (letters[i].flow != FLOW_NUMBER && letters[i].flow != FLOW_NEUTRAL) {
            last = letters[i].flow;
        }
    }
}

static Flow pull_of(const Letter *letter)
{
    return letter->flow == FLOW_NUMBER ? FLOW_RIGHT_TO_LEFT : letter->flow;
}

static void resolve_neutrals(Letter *letters, uint32_t count, Flow line)
{
    for (uint32_t first = 0; first < count; first++) {
        uint32_t end = first;
        while (end < count && letters[end].flow == FLOW_NEUTRAL) {
            end++;
        }
        Flow before = first > 0 ? pull_of(&letters[first - 1]) : line;
        Flow after = end < count ? pull_of(&letters[end]) : line;
        for (; first < end; first++) {
            letters[first].flow = before == after ? before : line;
        }
    }
}

static uint8_t level_of(Flow flow, Flow line)
{
    if (flow == FLOW_RIGHT_TO_LEFT) {
        return 1;
    }
    return flow == FLOW_LEFT_TO_RIGHT && line == FLOW_LEFT_TO_RIGHT ? 0 : 2;
}

/* Gives the run that starts with the first letter its script, and returns its length. */
static uint32_t measure_run(const Letter *letters, uint32_t count, TextRun *run)
{
    run->script = letters[0].script;
    uint32_t length = 1;
    for (; length < count; length++) {
        const Letter *letter = &letters[length];
        if (letter->is_mark && length < 2 * LONGEST_RUN) {
            continue;
        }
        bool starts_word = letters[length - 1].bytes[0] == ' ' && letter->bytes[0] != ' ';
        if (starts_word || letter->flow != letters[0].flow || length >= LONGEST_RUN) {
            break;
        }
        if (run->script == HB_SCRIPT_COMMON) {
            run->script = letter->script;
        } else if (letter->script != HB_SCRIPT_COMMON && letter->script != run->script) {
            break;
        }
    }
    return length;
}

/* Reverses each stretch of runs that are at that level or deeper. */
static void reverse_from(TextRun *runs, uint32_t count, uint8_t level)
{
    for (uint32_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && runs[end].level >= level) {
            end++;
        }
        for (uint32_t low = first, high = end; low + 1 < high; low++, high--) {
            TextRun kept = runs[low];
            runs[low] = runs[high - 1];
            runs[high - 1] = kept;
        }
    }
}

bool text_runs_split(TextRuns *runs, Memory *memory, const char *line, size_t length)
{
    runs->all.count = 0;
    runs->texts.memory = memory;
    buffer_clear(&runs->texts);
    /* Runs point into `texts`, so it mustn't move. At worst each byte is replaced and ends a run.
     */
    if (!ARRAY_RESERVE(memory, runs->letters, length) ||
        !ARRAY_RESERVE(memory, runs->all, length) ||
        !buffer_reserve(&runs->texts, length * sizeof REPLACEMENT)) {
        return false;
    }
    Letter *letters = runs->letters.items;
    uint32_t count = read_letters(letters, line, length);
    Flow flow = flow_of_line(letters, count);
    resolve_numbers(letters, count, flow);
    resolve_neutrals(letters, count, flow);
    for (uint32_t at = 0; at < count;) {
        TextRun *run = &runs->all.items[runs->all.count++];
        *run = (TextRun){runs->texts.bytes + runs->texts.length,
                         .level = level_of(letters[at].flow, flow)};
        for (uint32_t end = at + measure_run(letters + at, count - at, run); at < end; at++) {
            buffer_append(&runs->texts, letters[at].bytes, letters[at].length);
        }
        buffer_append(&runs->texts, "", 1);
    }
    reverse_from(runs->all.items, runs->all.count, 2);
    reverse_from(runs->all.items, runs->all.count, 1);
    return true;
}

void text_runs_free(TextRuns *runs)
{
    mem_free(runs->all.items);
    mem_free(runs->letters.items);
    buffer_free(&runs->texts);
}
