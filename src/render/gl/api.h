/* The OpenGL calls that the renderers make, as a table that the host fills. */
#ifndef MOTE_RENDER_GL_API_H
#define MOTE_RENDER_GL_API_H

#ifdef _WIN32
/* Or GL's header would include <windows.h>, which defines such words as `near` and `MemoryBarrier`. */
#define APIENTRY __stdcall
#endif
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

/* clang-format off */
/* All in WebGL 2. */
#define MOTE_GL_POINTS_CALLS(X) \
    X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindBufferBase) X(BindFramebuffer) X(BindTexture) \
    X(BindVertexArray) X(BlendFuncSeparate) X(BufferData) X(BufferSubData) X(CheckFramebufferStatus) X(Clear) \
    X(ClearColor) X(ColorMask) X(CompileShader) X(CreateProgram) X(CreateShader) X(DeleteBuffers) \
    X(DeleteFramebuffers) X(DeleteProgram) X(DeleteShader) X(DeleteTextures) X(DeleteVertexArrays) \
    X(DepthFunc) X(DepthMask) X(Disable) X(DrawArrays) X(DrawArraysInstanced) X(DrawElementsInstanced) X(Enable) \
    X(EnableVertexAttribArray) X(FramebufferTexture2D) X(GenBuffers) X(GenFramebuffers) X(GenTextures) \
    X(GenVertexArrays) X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetUniformLocation) \
    X(LinkProgram) X(ShaderSource) X(TexImage2D) X(TexSubImage2D) X(TexParameteri) X(Uniform1i) X(UseProgram) \
    X(VertexAttribDivisor) X(VertexAttribIPointer) X(Viewport) X(BindRenderbuffer) X(BlitFramebuffer) \
    X(DeleteRenderbuffers) X(FramebufferRenderbuffer) X(GenRenderbuffers) X(RenderbufferStorageMultisample) \
    X(VertexAttribPointer)

/* For asking about the context, keeping its state and reading pixels back. */
#define MOTE_GL_NATIVE_CALLS(X) \
    X(BindBufferRange) X(BindSampler) X(BlendEquationSeparate) X(Finish) X(Flush) X(GetError) X(GetFloatv) \
    X(GetInteger64i_v) X(GetInteger64v) X(GetIntegeri_v) X(GetIntegerv) X(GetString) X(GetStringi) X(IsEnabled) \
    X(MapBufferRange) X(PixelStorei) X(ReadPixels) X(UnmapBuffer) X(ClearDepthf) X(CopyBufferSubData) X(DepthRangef) \
    X(Uniform4fv)

/* For keeping the state that only desktop OpenGL has, some of it only in later versions. */
#define MOTE_GL_DESKTOP_CALLS(X) \
    X(BlendEquationSeparatei) X(BlendFuncSeparatei) X(ClearDepth) X(ClipControl) X(ColorMaski) X(DepthRangeIndexed) \
    X(DepthRange) X(Disablei) X(Enablei) X(GetBooleani_v) X(GetDoublei_v) X(GetDoublev) X(GetFloati_v) \
    X(IsEnabledi) X(PolygonMode) X(ViewportIndexedfv)

#define MOTE_GL_COMPUTE_CALLS(X) \
    X(BindImageTexture) X(ClearBufferData) X(DispatchCompute) X(MemoryBarrier)
/* clang-format on */

typedef struct mote_gl_api {
#define MOTE_GL_MEMBER(name) __typeof__(&gl##name) name; /* NOLINT(bugprone-macro-parentheses) */
    MOTE_GL_POINTS_CALLS(MOTE_GL_MEMBER)
    MOTE_GL_NATIVE_CALLS(MOTE_GL_MEMBER)
    MOTE_GL_DESKTOP_CALLS(MOTE_GL_MEMBER)
    MOTE_GL_COMPUTE_CALLS(MOTE_GL_MEMBER)
} mote_gl_api;

#endif
