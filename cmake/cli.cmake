# The motefx program, and the headless OpenGL that it shares with the tests.
pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
add_library(motefx_headless STATIC ${PROJECT_SOURCE_DIR}/src/native/headless.c)
motefx_configure(motefx_headless)
target_link_libraries(motefx_headless PUBLIC motefx_gl PRIVATE PkgConfig::EGL)

motefx_sources(cli_sources cli)
add_executable(motefx ${cli_sources})
motefx_configure(motefx)
target_link_libraries(motefx PRIVATE motefx_load motefx_write motefx_headless motefx_core PkgConfig::LIBDEFLATE)

# -o page.html needs the web runtime inside the program. Without it, the program can say what is missing.
include(${CMAKE_CURRENT_LIST_DIR}/web.cmake)
set(runtime_source ${PROJECT_BINARY_DIR}/generated/page_runtime.c)
if(MOTEFX_WEB_MISSING)
  file(CONFIGURE OUTPUT ${runtime_source} CONTENT [[#include "cli/baked.h"
const char mote_page_runtime[] = "@MOTEFX_WEB_MISSING@";
const char mote_page_compiler[] = "", mote_page_source_drawing[] = "", mote_page_riding[] = "";
const char mote_page_webgpu[] = "", mote_page_webgpu_script[] = "";
const uint32_t mote_page_runtime_size = 0;
]])
else()
  add_custom_command(OUTPUT ${runtime_source}
    DEPENDS ${MOTEFX_PAGE_RUNTIME} ${MOTEFX_WEB_COMPILER} ${PROJECT_SOURCE_DIR}/web/build/embed.mjs
    COMMAND ${MOTEFX_WEB_node} ${PROJECT_SOURCE_DIR}/web/build/embed.mjs ${web_folder}
            ${runtime_source}
    VERBATIM)
  add_dependencies(motefx motefx_page)
endif()
target_sources(motefx PRIVATE ${runtime_source})
