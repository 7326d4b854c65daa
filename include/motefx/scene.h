/* A prepared scene. What it shows is a pure function of the time, which may run either way.
 * Threads may share one through the calls that take it as const; the others need it alone. */
#ifndef MOTEFX_SCENE_H
#define MOTEFX_SCENE_H

#include "script.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mote_scene mote_scene;

/* Opens the shapes and pictures that a script names. Without one, only shape:NAME and the caller's
 * own arrays are known. */
typedef struct mote_loader mote_loader;

/* Each function is optional. It returns true with `out` filled in, false with `error` filled in, or false
 * with `error` untouched to pass the name on to `fallback`. It is called on the thread that makes the scene
 * or the target, and what it points to must last until that call returns. */
typedef struct mote_loader_desc {
    bool (*mesh)(void *user, const char *name, mote_mesh *out, mote_error *error);
    bool (*image)(void *user, const char *name, mote_image *out, mote_error *error);
    bool (*sound)(void *user, const char *name, mote_sound *out, mote_error *error);
    bool (*effect)(void *user, const char *name, const char **text, size_t *size, mote_error *error);
    void *user;
    const mote_loader *fallback; /* optional, such as mote_file_loader() */
    MOTE_RESERVED(6);
} mote_loader_desc;

MOTE_API mote_loader_desc mote_loader_desc_defaults(void);

/* A loader of the caller's own. Both arguments are copied; `host` may be NULL. */
MOTE_API mote_loader *mote_loader_create(const mote_host *host, const mote_loader_desc *desc,
                                         mote_error *error);
MOTE_API void mote_loader_destroy(mote_loader *loader);

typedef struct mote_scene_desc {
    const mote_loader *loader;
    /* Bytes; 0 for no limit. A scene that needs more is refused before the work starts. */
    uint64_t memory_limit, graphics_memory_limit;
    MOTE_RESERVED(6);
} mote_scene_desc;

MOTE_API mote_scene_desc mote_scene_desc_defaults(void);

/* Samples and pairs every shape. Keeps neither argument; `desc` may be NULL. */
MOTE_API mote_scene *mote_scene_create(const mote_script *script, const mote_scene_desc *desc,
                                       mote_error *error);
/* From the bytes of a .mote file, which it does not keep. It needs no loader; `host` and `desc` may be NULL.
 */
MOTE_API mote_scene *mote_scene_from_baked(const mote_host *host, const void *bytes, size_t size,
                                           const mote_scene_desc *desc, mote_error *error);
MOTE_API void mote_scene_destroy(mote_scene *scene);

/* As mote_script_set, without sampling again. An option that changes the particles themselves, such
 * as "count" or "shape", fails with MOTE_ERROR_UNSUPPORTED. After any failure the scene is as it was. */
MOTE_API bool mote_scene_set(mote_scene *scene, const char *path, const char *value, mote_error *error);

/* As mote_script_add_effect. Steps that use that name change at once, and a retarget may now use it. */
MOTE_API bool mote_scene_add_effect(mote_scene *scene, const char *name, const char *text, size_t size,
                                    mote_error *error);

/* The scene's own copy of its script; valid until mote_scene_set or mote_scene_add_effect. */
MOTE_API const mote_script *mote_scene_script(const mote_scene *scene);

/* Seconds after which everything repeats, or a one-shot ends. */
MOTE_API double mote_scene_period(const mote_scene *scene);
MOTE_API uint32_t mote_scene_body_count(const mote_scene *scene);
MOTE_API uint32_t mote_scene_clone_count(const mote_scene *scene, uint32_t body);
MOTE_API size_t mote_scene_particle_count(const mote_scene *scene, uint32_t body);
/* Of those, how many are in memory: all, unless there are more than the option `stored`. */
MOTE_API size_t mote_scene_stored_count(const mote_scene *scene, uint32_t body);

typedef struct mote_span {
    double start, duration;
} mote_span;

/* When a body first moves, or its latest retarget; the duration is 0 if it never does. */
MOTE_API mote_span mote_scene_transition(const mote_scene *scene, uint32_t body);

/* A run of one body's particles, in its own frame: before its position, scale and spin. */
typedef struct mote_particles {
    size_t first, count;
    float *positions; /* x y z for each; may be NULL */
    uint8_t *colors;  /* unlit sRGB and alpha, 4 bytes each; may be NULL */
    MOTE_RESERVED(6);
} mote_particles;

MOTE_API mote_particles mote_particles_defaults(void);

/* A particle keeps its index for as long as the scene lives. Does not allocate. */
MOTE_API bool mote_scene_evaluate(const mote_scene *scene, uint32_t body, double time,
                                  const mote_particles *out, mote_error *error);

/* More about the same run. Any array may be NULL. */
typedef struct mote_particle_details {
    float *normals;    /* x y z; zero for an unlit body of one colour, which keeps none */
    float *velocities; /* x y z, a second */
    float *radii;      /* as drawn in a picture 1080 pixels high, before size_variation; 0 while the body is
                          invisible */
    float *ages;       /* seconds since it left; 0 at rest */
    uint32_t clone;    /* 0 for the body itself, 1 for its first clone */
    bool in_world;     /* with its position, rotation, scale, spin and opacity; otherwise in its own frame */
    double aspect;     /* the width over the height that a layout is for; 0 for 16:9 */
    MOTE_RESERVED(6);
} mote_particle_details;

MOTE_API mote_particle_details mote_particle_details_defaults(void);

MOTE_API bool mote_scene_evaluate_details(const mote_scene *scene, uint32_t body, double time,
                                          const mote_particles *out, const mote_particle_details *details,
                                          mote_error *error);

/* How a mesh that the caller moves stands at one time. */
typedef struct mote_pose_desc {
    uint32_t id; /* the mesh's */
    double time; /* in seconds, by any clock that runs as the scene's does */
    /* For each of its joints, a matrix of 16 numbers, by columns, that takes the mesh's own positions to
     * where they are now. */
    const float *joints;
    size_t joint_count;
    const float *positions; /* x y z for each deformed vertex, before any joints move it */
    size_t position_count;
    MOTE_RESERVED(6);
} mote_pose_desc;

MOTE_API mote_pose_desc mote_pose_desc_defaults(void);

/* Call it before each frame. The scene shows the latest pose at any time, and remembers those of the last
 * four seconds for the particles that have left. It does nothing if no shape is of that mesh. Keeps no
 * argument. */
MOTE_API bool mote_scene_pose(mote_scene *scene, const mote_pose_desc *desc, mote_error *error);

/* A new shape for a running body. Making one is slow but touches no scene, so any thread can do it
 * while the old motion goes on. */
typedef struct mote_target mote_target;

typedef struct mote_target_desc {
    const char *shape;
    uint32_t body;          /* of the script, for its options */
    const char *options;    /* optional, on top of those: "color=#f80;up=z" */
    const float *positions; /* roughly where the particles will be: from mote_scene_evaluate */
    size_t count;           /* the body's particle count, or only its stored count */
    const mote_loader *loader;
    const mote_jobs *jobs; /* optional: other threads than the script's, so that frames do not wait */
    MOTE_RESERVED(6);
} mote_target_desc;

MOTE_API mote_target_desc mote_target_desc_defaults(void);

MOTE_API mote_target *mote_target_create(const mote_script *script, const mote_target_desc *desc,
                                         mote_error *error);
MOTE_API void mote_target_destroy(mote_target *target);

typedef struct mote_retarget_desc {
    uint32_t body;
    double time;
    const char *effect;  /* NULL for "morph" */
    const char *options; /* optional: "duration=1,4;easing=linear" */
    /* Where an effect such as "morph" or "rebuild" goes; NULL for the shape the body last had.
     * The call takes it over, even on failure. */
    mote_target *target;
    MOTE_RESERVED(6);
} mote_retarget_desc;

MOTE_API mote_retarget_desc mote_retarget_desc_defaults(void);

/* From `time` on, the body leaves its timeline, carries on from where each particle is, at its speed,
 * plays the effect and stays at its end. */
MOTE_API bool mote_scene_retarget(mote_scene *scene, const mote_retarget_desc *desc, mote_error *error);

#ifdef __cplusplus
}
#endif
#endif
