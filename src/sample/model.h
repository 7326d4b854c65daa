/* The surface itself, fitted and lit as its particles are. */
#ifndef MOTE_SAMPLE_MODEL_H
#define MOTE_SAMPLE_MODEL_H

#include "base/model.h"
#include "sample/light.h"

/* Of the work's picture if it has one, and otherwise of its mesh. It still needs mote_model_finish. */
mote_model *mote_make_model(mote_sampling *work, const mote_light *light);

/* materials.c */
typedef struct mote_map_source {
    mote_texture texture;
    bool has_alpha;
    mote_model_map map;
} mote_map_source;

/* Lives in the work's arena. */
typedef struct mote_materials {
    mote_sampling *work;
    mote_model *head; /* counts the parts, maps and texels */
    mote_model_part *parts;
    mote_map_source *sources;
} mote_materials;

bool mote_materials_start(mote_sampling *work, mote_model *head, mote_materials *out);
/* The triangles from `first` up to head->triangle_count are of this part. */
bool mote_materials_add(mote_materials *materials, const mote_part *part, uint32_t first);
bool mote_materials_write(const mote_materials *materials, mote_model *model);

#endif
