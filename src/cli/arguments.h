/* The command line, checked and turned into a request. */
#ifndef MOTE_CLI_ARGUMENTS_H
#define MOTE_CLI_ARGUMENTS_H

#include "script/script.h"
#include "write/frames.h"

/* NAME(long name, short name, what its value is called, the option it sets, help) */
/* clang-format off */
#define MOTE_FLAGS(X) \
    X(OUTPUT, "output", 'o', "OUT", NULL, "Where to write, by extension: .mp4 .webm .mov .gif .webp .apng .png .exr .ply .html .mote. " \
      "%04d in the name makes a sequence, and - is raw RGBA. With none, a window opens") \
    X(COUNT, "count", 'n', "COUNT", "count", "Particles in each body: 90686, 200k, 1M (200k)") \
    X(AT, "at", 0, "SECONDS", NULL, "One frame, at this time") \
    X(FRAMES, "frames", 0, "A:B", NULL, "Frames A to B-1 of the endless loop (one period)") \
    X(RESUME, "resume", 0, NULL, NULL, "Skip the frames of a sequence that this scene has already made") \
    X(FPS, "fps", 0, "N", NULL, "Frames a second (60)") \
    X(RESOLUTION, "resolution", 0, "WxH", NULL, "Picture size, up to 16384 each way (1920x1080)") \
    X(QUALITY, "quality", 0, "NAME", NULL, "Of a video: draft, web, high or master (high)") \
    X(MAX_SIZE, "max-size", 0, "BYTES", NULL, "The most that a video may take, such as 4MB or 800kB") \
    X(SHEET, "sheet", 0, NULL, NULL, "Write a labelled contact sheet of the whole shot, as a PNG") \
    X(BITS, "bits", 0, "N", NULL, "Of each channel of a PNG: 8 or 16 (8)") \
    X(PASSES, "passes", 0, "LIST", NULL, "More for an EXR to hold: all, or any of depth,motion,shadow") \
    X(SPACE, "space", 0, "NAME", NULL, "Of a PLY: body, or world, which also writes the camera (body)") \
    X(COLUMNS, "columns", 0, "LIST", NULL, "More for a PLY to hold: all, or any of normal,opacity,id,body,velocity,size,age") \
    X(PRESET, "preset", 0, "NAME", "preset", "logo, photo, snap, sand, embers, smoke, ink, trail, plain, classic-crumble or classic-morph") \
    X(POINT_SIZE, "point-size", 0, "PX", "point_size", "Particle size at 1080p (follows their spacing)") \
    X(BACKGROUND, "background", 0, "COLOUR", "background", "A colour such as white or '#102030', or transparent") \
    X(SEED, "seed", 0, "N", "seed", "Changes every random choice (0)") \
    X(SET, "set", 0, "KEY=VALUE", NULL, "Any option; 'motefx options' lists them") \
    X(PRINT_SCENE, "print-scene", 0, NULL, NULL, "Print the scene file that this command line means") \
    X(RENDERER, "renderer", 0, "NAME", NULL, "auto, cpu, points or compute (auto: the fastest here)") \
    X(THREADS, "threads", 0, "N", NULL, "Threads to use (all)") \
    X(ISA, "isa", 0, "NAME", NULL, "The widest vectors to use: portable, avx2 or avx512 (the best here)") \
    X(JSON, "json", 0, NULL, NULL, "With info: print JSON") \
    X(HELP, "help", 'h', NULL, NULL, "Print this help") \
    X(VERSION, "version", 'V', NULL, NULL, "Print the version")
/* clang-format on */

typedef enum mote_flag_id {
#define MOTE_FLAG_ID(id, ...) MOTE_FLAG_##id,
    MOTE_FLAGS(MOTE_FLAG_ID) MOTE_FLAG_TOTAL
} mote_flag_id;

typedef struct mote_flag {
    const char *name;
    char letter;
    const char *value, *option, *help;
} mote_flag;

extern const mote_flag mote_flags[MOTE_FLAG_TOTAL];

typedef enum mote_renderer_choice {
    MOTE_RENDERER_AUTO,
    MOTE_RENDERER_CPU,
    MOTE_RENDERER_POINTS,
    MOTE_RENDERER_COMPUTE
} mote_renderer_choice;

#define MOTE_RENDERER_NAMES "auto|cpu|points|compute|"
#define MOTE_QUALITY_NAMES "high|draft|web|master|"
#define MOTE_SPACE_NAMES "body|world|"
#define MOTE_COLUMN_NAMES "position|normal|color|opacity|id|body|velocity|size|age|"
#define MOTE_PASS_NAMES "depth|motion|shadow|"
enum { MOTE_PASS_OF_DEPTH, MOTE_PASS_OF_MOTION, MOTE_PASS_OF_SHADOW };
#define MOTE_ISA_NAMES "portable|avx2|avx512|"

typedef struct mote_assignment {
    const char *path, *value;
} mote_assignment;

/* Its text is borrowed from the arguments and the arena. */
typedef struct mote_request {
    const char *command;
    const char **operands;
    int operand_count;
    mote_assignment *assignments; /* in the order given */
    int assignment_count;
    bool given[MOTE_FLAG_TOTAL];
    mote_output output;
    double at, fps;
    uint64_t first_frame, end_frame; /* the end is 0 for "to the end of the period" */
    uint32_t width, height, threads;
    mote_renderer_choice renderer;
    mote_isa isa;
    mote_quality quality;
    uint64_t max_size; /* 0 for none */
    unsigned columns;  /* a bit for each of MOTE_COLUMN_NAMES */
    unsigned passes;   /* a bit for each */
    bool in_world, has_16_bits;
} mote_request;

bool mote_parse_arguments(mote_arena *arena, int count, char **arguments, mote_request *out,
                          mote_error *error);

#endif
