/* The closing table: each target beside what was measured. */
#include "bench.h"

#include <math.h>
#include <stdio.h>

enum {
    MOST_FIGURES = 128
};

typedef struct Figure {
    const char *what;
    double measured;
    Bound bound;
    double target;
} Figure;

static Figure figures[MOST_FIGURES];
static int figure_count;

void figure(const char *what, double measured, Bound bound, double target)
{
    if (figure_count == MOST_FIGURES) {
        die("too many figures");
    }
    figures[figure_count++] = (Figure){what, measured, bound, target};
}

static bool is_met(const Figure *row)
{
    return row->bound == AT_MOST    ? row->measured <= row->target
           : row->bound == AT_LEAST ? row->measured >= row->target
                                    : row->measured > row->target;
}

void print_figures(void)
{
    static const char *const signs[] = {[AT_MOST] = "<=", [AT_LEAST] = ">=", [ABOVE] = ">"};
    if (figure_count > 0) {
        printf("\n%-62s %-8s %9s\n", "Figure", "Target", "Measured");
    }
    for (const Figure *row = figures; row < figures + figure_count; row++) {
        printf("%-62s %-2s %-5g ", row->what, signs[row->bound], row->target);
        if (isnan(row->measured)) {
            printf("%9s  no baseline\n", "-");
        } else {
            printf("%9.2f  %s\n", row->measured, is_met(row) ? "met" : "MISSED");
        }
    }
}
