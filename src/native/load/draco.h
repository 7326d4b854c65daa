/* The readers' decode_draco, on Google's library. */
#ifndef MOTE_NATIVE_LOAD_DRACO_H
#define MOTE_NATIVE_LOAD_DRACO_H

#include <motefx/host.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mote_draco mote_draco;

/* NULL if the stream is damaged. */
mote_draco *mote_draco_decode(const uint8_t *packed, size_t size);
void mote_draco_destroy(mote_draco *draco);

size_t mote_draco_vertex_count(const mote_draco *draco);
size_t mote_draco_triangle_count(const mote_draco *draco);
void mote_draco_indices(const mote_draco *draco, uint32_t *out);
/* False if there is no such attribute. */
bool mote_draco_attribute(const mote_draco *draco, uint32_t id, uint32_t components, float *out);

#ifdef __cplusplus
}
#endif
#endif
