/* What watching costs while nothing is edited, polled as `tessera run --watch` polls. */
#include "project.h"
#include "subject.h"

#include <sys/stat.h>
#include <time.h>

enum {
    FEW_FILES = 100,
    POLLS = 50,
    POLL_NANOSECONDS = 10000000,
};

static Subject *open_scene_of(int files)
{
    char path[64];
    snprintf(path, sizeof path, "watched%d", files);
    mkdir(path, 0777);
    for (int i = 0; i <= files; i++) {
        snprintf(path, sizeof path, i < files ? "watched%d/part%d.yaml" : "watched%d/scene.yaml",
                 files, i);
        FILE *file = create_file(path);
        fprintf(file, i < files ? "prefabs: {Kind%d: }\n" : "include: . # %d parts\n", i);
        close_file(file);
    }
    Subject *subject = subject_create(NULL, false);
    subject_check(subject, tess_load(subject->world, path));
    return subject;
}

/* In percent of a core. */
static double idle_share(const Subject *subject)
{
    double began = wall_seconds();
    double processor_began = processor_seconds();
    for (int i = 0; i < POLLS; i++) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
        if (tess_files_changed(subject->world)) {
            die("the watcher saw an edit that nobody made");
        }
    }
    return 100 * (processor_seconds() - processor_began) / (wall_seconds() - began);
}

static double measure_at(int files, int rounds)
{
    double samples[MOST_ROUNDS];
    Subject *subject = open_scene_of(files);
    idle_share(subject); /* The first poll reads every file. */
    for (int round = 0; round < rounds; round++) {
        samples[round] = idle_share(subject);
    }
    subject_close(subject);
    double share = median(samples, rounds);
    printf("  %5d files %10.2f\n", files, share);
    return share;
}

void measure_watcher(int rounds)
{
    enter_scratch_folder();
    printf("\nwatcher: idle, with its sleeps, percent of a core\n");
    figure("idle watcher: percent of a core, 100 files", measure_at(FEW_FILES, rounds), AT_MOST, 1);
    figure("idle watcher: percent of a core, 1,000 files", measure_at(10 * FEW_FILES, rounds),
           AT_MOST, 1);
}
