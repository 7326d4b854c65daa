# The core as WebAssembly. The target motefx_page makes the script that `-o page.html` embeds, and motefx_web the
# npm package's files, in web/dist of the build folder.
# Sets MOTEFX_WEB_MISSING to the tools that are absent, and then builds nothing.
if(NOT TARGET motefx_gl)
  include(${CMAKE_CURRENT_LIST_DIR}/gl.cmake)
endif()

set(MOTEFX_WEB_MISSING "")
foreach(tool node:nodejs clang:clang wasm-ld:lld wasm-opt:binaryen wasm-split:binaryen esbuild:esbuild)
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
list(REMOVE_DUPLICATES MOTEFX_WEB_MISSING)
list(JOIN MOTEFX_WEB_MISSING " " MOTEFX_WEB_MISSING)
if(MOTEFX_WEB_MISSING)
  message(WARNING "The web package and -o page.html are left out, for lack of: ${MOTEFX_WEB_MISSING}")
  return()
endif()

# Where the time goes. Everything else is compiled for size.
set(web_hot "_simd\\.c|bake/block|render/cpu/bloom")

set(web_folder ${PROJECT_BINARY_DIR}/web)
set(web_build ${PROJECT_SOURCE_DIR}/web/build)
set(web_flags --target=wasm32-wasi -std=c11 -fvisibility=hidden -nostdlibinc -isystem ${MOTEFX_WEB_LIBC_HEADERS}
  -idirafter ${MOTEFX_WEB_GL_HEADERS} -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -mmutable-globals
  -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra $<$<BOOL:${MOTEFX_WERROR}>:-Werror>
  -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_BINARY_DIR}/generated
  -DMOTE_VERSION="${PROJECT_VERSION}")

# These passes make WebAssembly larger, and the browser's compiler has its own.
list(APPEND web_flags -mllvm -disable-lsr -mllvm -enable-pre=false -mllvm -enable-load-pre=false)

motefx_sources(web_sources os base language sound rig read sample pair motion script pose plan moment prepare frame bake render/cpu render/gpu render/gl render/points render/compute)
file(GLOB web_glue CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/wasm/*.c)
list(FILTER web_sources EXCLUDE REGEX "src/(base/pool|render/gl/native|render/gl/guest)\\.c$")
set(web_objects "")
foreach(source ${web_sources} ${web_glue})
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
  set(own_flags -Oz)
  if(name MATCHES "${web_hot}")
    # Without the last, pairs of words are loaded and stored a lane at a time.
    set(own_flags -Os -fno-unroll-loops -DMOTE_WASM_VECTORS -mllvm -enable-interleaved-mem-accesses)
  endif()
  set(object ${web_folder}/objects/${name}.o)
  get_filename_component(object_folder ${object} DIRECTORY)
  file(MAKE_DIRECTORY ${object_folder})
  add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d
    COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${MOTEFX_WEB_clang} ${own_flags} ${web_flags} -MD -MF ${object}.d -c ${source} -o ${object}
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND web_objects ${object})
endforeach()
# Both targets below need the objects, and Make would otherwise compile them twice at once.
add_custom_target(motefx_web_objects DEPENDS ${web_objects})
add_dependencies(motefx_web_objects motefx_generated)

file(GLOB_RECURSE web_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/src/*.ts)

function(motefx_web_module product module)
  add_custom_command(OUTPUT ${module} DEPENDS ${web_objects} ${web_build}/link.mjs ${web_build}/parts.mjs
    COMMAND ${MOTEFX_WEB_node} ${web_build}/link.mjs ${product} ${web_folder}/wasm ${MOTEFX_WEB_wasm-ld}
            ${MOTEFX_WEB_wasm-opt} ${MOTEFX_WEB_wasm-split} ${MOTEFX_WEB_LIBC} ${web_objects}
    COMMENT "Linking the web ${product}'s WebAssembly" VERBATIM)
endfunction()

set(MOTEFX_WEB_COMPILER ${web_folder}/wasm/compiler.wasm)
motefx_web_module(compiler ${MOTEFX_WEB_COMPILER})
add_custom_target(motefx_web_compiler DEPENDS ${MOTEFX_WEB_COMPILER})
add_dependencies(motefx_web_compiler motefx_web_objects)

# `product` is page or package. Each has its module, then its scripts.
function(motefx_web_product target product module script)
  motefx_web_module(${product} ${module})
  add_custom_command(OUTPUT ${script}
    DEPENDS ${module} ${generated}/shaders.stamp ${MOTEFX_WEB_COMPILER} ${web_scripts} ${web_build}/bundle.mjs ${web_build}/shaders.mjs ${web_build}/options.mjs ${PROJECT_SOURCE_DIR}/src/script/options.def
    COMMAND ${MOTEFX_WEB_node} ${web_build}/bundle.mjs ${product} ${web_folder} ${MOTEFX_WEB_esbuild}
    COMMENT "Bundling the web ${product}" VERBATIM)
  add_custom_target(${target} DEPENDS ${script})
  add_dependencies(${target} motefx_web_compiler)
endfunction()

set(MOTEFX_PAGE_RUNTIME ${web_folder}/page.js)
motefx_web_product(motefx_page page ${web_folder}/wasm/page.wasm ${MOTEFX_PAGE_RUNTIME})
motefx_web_product(motefx_web package ${web_folder}/wasm/motefx.wasm ${web_folder}/dist/motefx.js)

motefx_web_module(studio ${web_folder}/wasm/studio.wasm)
add_custom_target(motefx_studio DEPENDS ${web_folder}/wasm/studio.wasm)
add_dependencies(motefx_studio motefx_page motefx_web)
