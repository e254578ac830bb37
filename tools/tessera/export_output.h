/* Writes an export's folder and zip, over nothing but an earlier export's. */
#ifndef TESSERA_EXPORT_OUTPUT_H
#define TESSERA_EXPORT_OUTPUT_H

#include <jansson.h>
#include <stdbool.h>

typedef struct ExportOutput {
    const char *out;
    const char *name;    /* Of the folder and the zip, which go in `out`. */
    const char *program; /* One of the paths in `sources`. */
    bool is_for_windows;
    json_t *sources;  /* From each path in the folder to the file that it copies, or null for a
                         folder. */
    json_t *manifest; /* It gains the files. */
} ExportOutput;

/* False after printing why not. */
bool export_output_write(const ExportOutput *output);

#endif
