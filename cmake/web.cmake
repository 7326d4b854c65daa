# The core as WebAssembly, the npm package around it in web/dist of the build folder, and the script that
# `-o page.html` embeds. Sets MOTEFX_WEB_MISSING to the tools that are absent, and then builds nothing.
if(NOT TARGET motefx_gl)
  include(${CMAKE_CURRENT_LIST_DIR}/gl.cmake)
endif()

set(MOTEFX_WEB_MISSING "")
foreach(tool node:nodejs clang:clang wasm-ld:lld wasm-opt:binaryen esbuild:esbuild)
  string(REPLACE ":" ";" tool ${tool})
  list(GET tool 0 name)
  list(GET tool 1 package)
  find_program(MOTEFX_WEB_${name} ${name} PATHS ${PROJECT_SOURCE_DIR}/node_modules/.bin)
  if(NOT MOTEFX_WEB_${name})
    list(APPEND MOTEFX_WEB_MISSING ${package})
  endif()
endforeach()
find_file(MOTEFX_WEB_LIBC libc.a PATHS /usr/lib/wasm32-wasi /usr/share/wasi-sysroot/lib/wasm32-wasi NO_DEFAULT_PATH)
find_path(MOTEFX_WEB_LIBC_HEADERS wasi/api.h
  PATHS /usr/include/wasm32-wasi /usr/share/wasi-sysroot/include NO_DEFAULT_PATH)
find_path(MOTEFX_WEB_GL_HEADERS GL/glcorearb.h)
if(NOT MOTEFX_WEB_LIBC OR NOT MOTEFX_WEB_LIBC_HEADERS)
  list(APPEND MOTEFX_WEB_MISSING wasi-libc)
endif()
if(NOT MOTEFX_WEB_GL_HEADERS)
  list(APPEND MOTEFX_WEB_MISSING libgl-dev)
endif()
list(JOIN MOTEFX_WEB_MISSING " " MOTEFX_WEB_MISSING)
if(MOTEFX_WEB_MISSING)
  message(WARNING "The web package and -o page.html are left out, for lack of: ${MOTEFX_WEB_MISSING}")
  return()
endif()

find_program(MOTEFX_WEB_zopfli zopfli)
if(NOT MOTEFX_WEB_zopfli)
  message(STATUS "Exported pages will be 4 kB larger, for lack of: zopfli")
endif()

# Where the time goes. Everything else is compiled for size.
set(web_hot "_simd\\.c|bake/block|render/cpu/bloom")

set(web_folder ${PROJECT_BINARY_DIR}/web)
# Clang makes position-independent WebAssembly, which side modules need, only under this target's name.
set(web_flags --target=wasm32-unknown-emscripten -D__wasi__ -fPIC -std=c11 -fvisibility=hidden
  -nostdlibinc -isystem ${MOTEFX_WEB_LIBC_HEADERS}
  -idirafter ${MOTEFX_WEB_GL_HEADERS} -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -mmutable-globals
  -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra $<$<BOOL:${MOTEFX_WERROR}>:-Werror>
  -I${web_folder}/generated -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
  -I${PROJECT_BINARY_DIR}/generated -DMOTE_VERSION="${PROJECT_VERSION}")

set(web_shaders ${web_folder}/generated/shader_sources.h)
add_custom_command(OUTPUT ${web_shaders} DEPENDS ${shader_header} ${PROJECT_SOURCE_DIR}/web/build/shaders.mjs
  COMMAND ${MOTEFX_WEB_node} ${PROJECT_SOURCE_DIR}/web/build/shaders.mjs ${shader_header} ${web_shaders} VERBATIM)

motefx_sources(web_sources base read sample pair motion script pose plan moment prepare frame bake render/cpu render/gl render/points)
file(GLOB web_glue CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/wasm/*.c)
list(FILTER web_sources EXCLUDE REGEX "src/(base/pool|render/gl/native|render/gl/guest)\\.c$")
# These passes make WebAssembly larger, and the browser's compiler has its own.
list(APPEND web_flags -mllvm -disable-lsr -mllvm -enable-pre=false -mllvm -enable-load-pre=false)
file(MAKE_DIRECTORY ${web_folder}/objects)
set(web_objects "")
foreach(source ${web_sources} ${web_glue})
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
  set(own_flags -Oz)
  if(name MATCHES "${web_hot}")
    # Without the last, pairs of words are loaded and stored a lane at a time.
    set(own_flags -Os -fno-unroll-loops -DMOTE_WASM_VECTORS -mllvm -enable-interleaved-mem-accesses)
  endif()
  string(REPLACE "/" "_" name ${name})
  set(object ${web_folder}/objects/${name}.o)
  add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d
    COMMAND ${MOTEFX_WEB_clang} ${own_flags} ${web_flags} -MD -MF ${object}.d -c ${source} -o ${object}
    COMMAND_EXPAND_LISTS VERBATIM)
  if(name MATCHES "src_(script_(options|values|script)|plan_(plan|timeline))\\.c")
    add_custom_command(OUTPUT ${object}.page DEPENDS ${object} ${PROJECT_SOURCE_DIR}/web/wasm/terse.h
      COMMAND ${MOTEFX_WEB_clang} ${own_flags} ${web_flags} -Wno-unused -Wno-unused-parameter
              -include ${PROJECT_SOURCE_DIR}/web/wasm/terse.h -c ${source} -o ${object}.page
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND web_objects ${object}.page)
  endif()
  if(name MATCHES "src_render_(gl|points)")
    add_custom_command(OUTPUT ${object} APPEND DEPENDS ${web_shaders})
  endif()
  list(APPEND web_objects ${object})
endforeach()

add_custom_command(OUTPUT ${web_folder}/wasm/modules.json
  DEPENDS ${web_objects} ${PROJECT_SOURCE_DIR}/web/build/link.mjs
  COMMAND ${MOTEFX_WEB_node} ${PROJECT_SOURCE_DIR}/web/build/link.mjs ${web_folder}/wasm ${MOTEFX_WEB_wasm-ld}
          ${MOTEFX_WEB_wasm-opt} ${MOTEFX_WEB_LIBC} ${web_objects}
  COMMENT "Linking the WebAssembly modules" VERBATIM)

file(GLOB_RECURSE web_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/src/*.ts)
set(MOTEFX_PAGE_RUNTIME ${web_folder}/page.js)
add_custom_command(OUTPUT ${MOTEFX_PAGE_RUNTIME}
  DEPENDS ${web_folder}/wasm/modules.json ${web_scripts} ${PROJECT_SOURCE_DIR}/web/build/bundle.mjs
          ${PROJECT_SOURCE_DIR}/web/build/options.mjs
  COMMAND ${MOTEFX_WEB_node} ${PROJECT_SOURCE_DIR}/web/build/bundle.mjs ${web_folder} ${MOTEFX_WEB_esbuild}
          $<$<BOOL:${MOTEFX_WEB_zopfli}>:${MOTEFX_WEB_zopfli}>
  COMMENT "Bundling the web package" COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(motefx_web DEPENDS ${MOTEFX_PAGE_RUNTIME})
