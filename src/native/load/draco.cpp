#include "native/load/draco.h"

#include <draco/compression/decode.h>

struct mote_draco {
    std::unique_ptr<draco::PointCloud> points;
    const draco::Mesh *mesh = nullptr;
};

mote_draco *mote_draco_decode(const uint8_t *packed, size_t size)
try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(packed), size);
    const auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!type.ok() || !decoded.ok())
        return nullptr;
    auto *out = new mote_draco{std::move(decoded).value()};
    if (type.value() == draco::TRIANGULAR_MESH)
        out->mesh = static_cast<const draco::Mesh *>(out->points.get());
    return out;
} catch (const std::exception &) {
    return nullptr;
}

void mote_draco_destroy(mote_draco *draco)
{
    delete draco;
}

size_t mote_draco_vertex_count(const mote_draco *draco)
{
    return draco->points->num_points();
}

size_t mote_draco_triangle_count(const mote_draco *draco)
{
    return draco->mesh ? draco->mesh->num_faces() : 0;
}

void mote_draco_indices(const mote_draco *draco, uint32_t *out)
{
    for (uint32_t i = 0; i < mote_draco_triangle_count(draco); i++)
        for (const draco::PointIndex &corner : draco->mesh->face(draco::FaceIndex(i)))
            *out++ = corner.value();
}

bool mote_draco_attribute(const mote_draco *draco, uint32_t id, uint32_t components, float *out)
{
    const draco::PointAttribute *stored = draco->points->GetAttributeByUniqueId(id);
    if (!stored)
        return false;
    /* Normalising is left to the glTF accessor. */
    draco::GeometryAttribute raw = *stored;
    raw.set_normalized(false);
    for (uint32_t i = 0; i < draco->points->num_points(); i++, out += components) {
        const draco::AttributeValueIndex value = stored->mapped_index(draco::PointIndex(i));
        if (value.value() >= stored->size() || !raw.ConvertValue(value, static_cast<int8_t>(components), out))
            return false;
    }
    return true;
}
