# Every .glsl file, in order: each sees the ones before it. These come out, under generated/:
#   FILE.glsl.h         a file's structs, constants and functions, in C
#   FOLDER/loops.h      the stages in motion/ or render/, as loops over a batch
#   motion/effects.def  a row for each effect
#   motion/fields.def   a row for each stage, with the fields that it reads and writes, for tests
#   choices.h           an enum for each list of choices in src/script/options.def
#   shaders.wgsl        the bundles, each ended by a zero, from which render/gpu/variants.c makes a shader
#   shaders.glsl        the same for WebGL, so with those from render/compute/ empty
#   shader_names.h      an enum of the bundles, and the list of samplers
#   shader_sources.h    all of them in GLSL; and MOTE_GLSL_LIBRARY, which is what comes before the effects and so
#                       what a user's effect may call
# `language` is the stage language. A `kernel` is for GPUs alone: it may also loop freely, use buffers, images, atomics
# and shared memory, and read the variant's constants. `verbatim` is any GLSL, or any WGSL with a declaration to a line.
set(shaders
  verbatim:COMMON:render/gl/prelude.glsl
  verbatim:COMMON:render/gpu/prelude.wgsl
  language:COMMON:motion/shared/maths.glsl
  language:COMMON:motion/shared/maps.glsl
  language:COMMON:motion/shared/run.glsl
  language:PARTICLE:motion/shared/uniforms.glsl
  language:PARTICLE:motion/shared/particle.glsl
  language:STAGES:motion/shared/paths.glsl
  for_users:NONE:motion/shared/for_users.glsl

  effect:EFFECT:motion/effects/hold.glsl
  effect:EFFECT:motion/effects/morph.glsl
  effect:EFFECT:motion/effects/crumble.glsl
  effect:EFFECT:motion/effects/rebuild.glsl
  effect:EFFECT:motion/effects/scatter.glsl
  effect:EFFECT:motion/effects/gather.glsl
  effect:EFFECT:motion/effects/explode.glsl
  effect:EFFECT:motion/effects/dissolve.glsl
  effect:EFFECT:motion/effects/reveal.glsl
  effect:EFFECT:motion/effects/vortex.glsl
  effect:EFFECT:motion/effects/sink.glsl
  effect:EFFECT:motion/effects/climb.glsl
  effect:EFFECT:motion/effects/shuffle.glsl

  language:COMMON:motion/shared/finish.glsl
  language:COMMON:render/shared/coverage.glsl
  language:COMMON:render/shared/resolve.glsl
  language:STAGES:motion/shared/words.glsl
  language:STAGES:motion/shared/unpack.glsl
  language:STAGES:motion/shared/gradient.glsl
  language:STAGES:motion/shared/timing.glsl
  language:STAGES:motion/shared/order_map.glsl
  language:STAGES:motion/shared/disturb.glsl
  language:STAGES:motion/shared/riding.glsl
  language:STAGES:motion/shared/shedding.glsl
  language:STAGES:motion/shared/film.glsl
  language:STAGES:render/shared/shading.glsl
  language:STAGES:render/shared/pointer.glsl
  language:STAGES:render/shared/studio.glsl
  language:STAGES:render/shared/matter.glsl
  language:STAGES:render/shared/life.glsl
  language:STAGES:render/shared/shapes.glsl
  language:MODELS:render/shared/model.glsl
  language:POST:render/shared/filters.glsl
  language:POST:render/shared/ground.glsl
  language:POST:render/shared/bloom.glsl

  kernel:COMMON:render/gpu/images.glsl
  kernel:COMMON:render/gpu/sums.glsl
  kernel:PARTICLE:render/gpu/particle.glsl
  kernel:MODEL_VERTEX:render/gpu/model_vertex.glsl
  kernel:MODEL_FRAGMENT:render/gpu/model_fragment.glsl
  kernel:COMPUTE_CAST:render/compute/cast.glsl
  verbatim:DEPOSIT:render/compute/lanes.glsl
  verbatim:DEPOSIT:render/compute/lanes.wgsl
  kernel:DEPOSIT:render/compute/deposit.glsl
  kernel:POST:render/gpu/post.glsl
  kernel:COMPUTE_PASS:render/compute/pass.glsl
  kernel:WIDEN:render/compute/widen.glsl
  kernel:CLEAR:render/compute/clear.glsl
  kernel:TO_MAPS:render/compute/to_maps.glsl
  kernel:TO_LIGHT:render/compute/to_light.glsl
  kernel:TO_PICTURE:render/compute/to_picture.glsl
  kernel:HOST_VERTEX:render/compute/host_vertex.glsl
  kernel:HOST_COLOR:render/compute/host_color.glsl
  kernel:HOST_DEPTH:render/compute/host_depth.glsl
  verbatim:POINTS_STORED:render/points/stored.glsl
  verbatim:POINTS_CAST:render/points/cast.glsl
  verbatim:POINTS:render/points/points.glsl
  verbatim:POINTS_PASS:render/points/pass.glsl)

set(generated ${PROJECT_BINARY_DIR}/generated)
motefx_sources(generator_sources language generate)
set(base_sources error format memory words)
list(TRANSFORM base_sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/base/\\0.c")
list(APPEND generator_sources ${base_sources})
if(CMAKE_CROSSCOMPILING)
  find_program(MOTEFX_HOST_CC NAMES cc gcc clang NO_CMAKE_FIND_ROOT_PATH REQUIRED
    DOC "A C compiler for the machine that builds")
  file(GLOB generator_headers ${PROJECT_SOURCE_DIR}/src/language/* ${PROJECT_SOURCE_DIR}/src/generate/*
    ${PROJECT_SOURCE_DIR}/src/script/options.def)
  set(generator ${PROJECT_BINARY_DIR}/motefx_generate${CMAKE_HOST_EXECUTABLE_SUFFIX})
  add_custom_command(OUTPUT ${generator} DEPENDS ${generator_sources} ${generator_headers}
    COMMAND ${MOTEFX_HOST_CC} -std=c11 -ffp-contract=off -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
            ${generator_sources} -lm -o ${generator}
    VERBATIM)
else()
  set(generator motefx_generate)
  add_executable(motefx_generate EXCLUDE_FROM_ALL ${generator_sources})
  motefx_configure(motefx_generate)
  target_link_libraries(motefx_generate PRIVATE m)
endif()

list(TRANSFORM shaders REPLACE ".*:(.*)" "${PROJECT_SOURCE_DIR}/src/\\1" OUTPUT_VARIABLE shader_files)
set(generated_headers ${shaders})
list(FILTER generated_headers INCLUDE REGEX "^language:")
list(TRANSFORM generated_headers REPLACE ".*:(.*)" "\\1.h")
list(APPEND generated_headers motion/loops.h render/loops.h motion/effects.def motion/fields.def
  shader_sources.h choices.h shader_names.h shaders.glsl shaders.wgsl)
list(TRANSFORM generated_headers PREPEND ${generated}/)
foreach(header ${generated_headers})
  get_filename_component(folder ${header} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
endforeach()
add_custom_command(OUTPUT ${generated}/shaders.stamp BYPRODUCTS ${generated_headers} DEPENDS ${generator} ${shader_files}
  COMMAND ${generator} ${PROJECT_SOURCE_DIR}/src ${generated} ${shaders}
  COMMAND ${CMAKE_COMMAND} -E touch ${generated}/shaders.stamp
  COMMENT "Compiling the stage language" VERBATIM)
add_custom_target(motefx_generated DEPENDS ${generated}/shaders.stamp)
