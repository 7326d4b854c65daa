/* How the helper is run: `motefx-helper JOB SECONDS MEMORY ARGUMENT...`, with three open descriptors. A
 * picture's result is its width and height, as uint32_t, and then its pixels. */
#ifndef MOTE_NATIVE_HELPER_PROTOCOL_H
#define MOTE_NATIVE_HELPER_PROTOCOL_H

#include <motefx/host.h>

enum { MOTE_HELPER_INPUT = 3, MOTE_HELPER_RESULT, MOTE_HELPER_REPORT };
enum { MOTE_HELPER_FIRST_ARGUMENT = 4, MOTE_HELPER_ARGUMENTS = 3 };

/* The jobs' arguments. The options are words, of which each job names those that it knows. */
enum {
    MOTE_HELPER_OPTIONS,
    MOTE_HELPER_TEXT,
    MOTE_HELPER_FONT,
    MOTE_HELPER_EXTENSION = MOTE_HELPER_TEXT,
    MOTE_HELPER_COARSENESS = MOTE_HELPER_TEXT
};

/* The input of the job "Pango's lettering" is an array of these. */
typedef struct mote_helper_label {
    char text[1024];
    float size;
    int wrap;
    bool bold;
} mote_helper_label;

/* Written once, when the job ends. */
typedef struct mote_helper_report {
    mote_error error;
    char warning[256];
} mote_helper_report;

#endif
