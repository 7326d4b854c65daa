# The OpenGL renderers. They need GL's headers to build, and no GL library to link.
file(GLOB effect_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/motion/effects/*.h)
list(JOIN effect_files "|" effect_files)
set(shader_sources
  "COMMON=motion/prelude.glsl|motion/shared/maths.h|render/shared/coverage.h|render/shared/resolve.h"
  "PARTICLE=motion/shared/uniforms.h|motion/shared/particle.h|render/gl/particle.glsl"
  "STAGES=motion/shared/words.h|motion/shared/unpack.h|motion/shared/timing.h|motion/shared/disturb.h|${effect_files}|render/shared/shading.h"
  "POST=render/gl/texel.glsl|render/shared/bloom.h|render/gl/post.glsl"
  "POINTS=render/points/points.glsl"
  "POINTS_PASS=render/points/pass.glsl"
  "SUMS=render/compute/sums.glsl"
  "DEPOSIT=render/compute/deposit.glsl"
  "COMPUTE_PASS=render/compute/pass.glsl")
list(JOIN shader_sources "," shader_sources)
file(GLOB_RECURSE shader_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.glsl
  ${PROJECT_SOURCE_DIR}/src/motion/*.h ${PROJECT_SOURCE_DIR}/src/render/shared/*.h)
set(shader_header ${PROJECT_BINARY_DIR}/generated/shader_sources.h)
add_custom_command(OUTPUT ${shader_header} DEPENDS ${shader_files} ${CMAKE_CURRENT_LIST_DIR}/embed_glsl.cmake
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -DOUTPUT=${shader_header} "-DSOURCES=${shader_sources}"
          -P ${CMAKE_CURRENT_LIST_DIR}/embed_glsl.cmake
  VERBATIM)

motefx_sources(gl_sources render/gl render/points render/compute)
add_library(motefx_gl STATIC ${gl_sources} ${shader_header})
motefx_configure(motefx_gl)
target_link_libraries(motefx_gl PUBLIC motefx_core)
find_path(MOTEFX_GL_HEADERS GL/glcorearb.h REQUIRED DOC "OpenGL's headers (Debian: libgl-dev)")
target_include_directories(motefx_gl SYSTEM PRIVATE ${MOTEFX_GL_HEADERS})
motefx_library(motefx_gl PART gl DESCRIPTION "Draws motefx scenes in the caller's OpenGL context")
