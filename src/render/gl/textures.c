/* Textures that can be drawn into. */
#include "base/error.h"
#include "render/gl/renderer.h"

void mote_gl_drop_texture(mote_gl *gl, mote_gl_texture *texture)
{
    if (texture->name) {
        gl->api.DeleteFramebuffers(1, &texture->framebuffer);
        gl->api.DeleteTextures(1, &texture->name);
    }
    *texture = (mote_gl_texture){0};
}

void mote_gl_bind_texture(const mote_gl *gl, GLuint unit, GLuint texture)
{
    gl->api.ActiveTexture(GL_TEXTURE0 + unit);
    gl->api.BindTexture(GL_TEXTURE_2D, texture);
}

bool mote_gl_fit_texture(mote_gl *gl, mote_gl_texture *texture, GLenum format, uint32_t width,
                         uint32_t height, mote_error *error)
{
    if (texture->format == format && texture->width == width && texture->height == height)
        return true;
    if (MOTE_MAX(width, height) > gl->traits.largest_texture)
        return mote_fail(error, MOTE_ERROR_LIMIT, "this graphics driver has no textures as large as %ux%u",
                         width, height);
    const mote_gl_api *api = &gl->api;
    const bool is_depth = format == GL_DEPTH_COMPONENT32F, is_whole = format == GL_RGBA32UI;
    const GLint filter = format == GL_RGBA16F ? GL_LINEAR : GL_NEAREST;
    mote_gl_drop_texture(gl, texture);
    api->GenTextures(1, &texture->name);
    mote_gl_bind_texture(gl, MOTE_UNIT_first_image, texture->name);
    api->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format, (GLsizei)width, (GLsizei)height, 0,
                    is_depth   ? GL_DEPTH_COMPONENT
                    : is_whole ? GL_RGBA_INTEGER
                               : GL_RGBA,
                    format == GL_RGBA8 ? GL_UNSIGNED_BYTE
                    : is_whole         ? GL_UNSIGNED_INT
                                       : GL_FLOAT,
                    NULL);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    mote_gl_bind_texture(gl, MOTE_UNIT_first_image, 0);
    api->GenFramebuffers(1, &texture->framebuffer);
    api->BindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
    api->FramebufferTexture2D(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                              GL_TEXTURE_2D, texture->name, 0);
    if (!is_depth && api->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return mote_fail(error, MOTE_ERROR_GRAPHICS, "the graphics driver cannot draw into a %ux%u texture",
                         width, height);
    texture->format = format;
    texture->width = width;
    texture->height = height;
    return true;
}
