# The OpenGL renderers. They need GL's headers to build, and no GL library to link.
motefx_sources(gl_sources render/gpu render/gl render/points render/compute)
add_library(motefx_gl STATIC ${gl_sources})
motefx_configure(motefx_gl)
target_link_libraries(motefx_gl PUBLIC motefx_core)
find_path(MOTEFX_GL_HEADERS GL/glcorearb.h REQUIRED DOC "OpenGL's headers (Debian: libgl-dev)")
target_include_directories(motefx_gl SYSTEM PRIVATE ${MOTEFX_GL_HEADERS})
motefx_library(motefx_gl PART gl DESCRIPTION "Draws motefx scenes in the caller's OpenGL context")
