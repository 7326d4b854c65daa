# The core, which needs only the C library.

motefx_sources(core_sources os base language sound rig read sample pair motion script pose plan moment prepare frame bake render/cpu)
add_library(motefx_core STATIC ${core_sources})
motefx_configure(motefx_core)
motefx_add_wide_kernels(motefx_core ${core_sources})
target_link_libraries(motefx_core PUBLIC m)
if(NOT WIN32)
  find_package(Threads REQUIRED)
  target_link_libraries(motefx_core PUBLIC Threads::Threads)
  set(threads_flag -pthread)
endif()

# The optional parts call the core's internals, so the version script decides what is exported.
set(core_targets motefx_core motefx_core_avx2 motefx_core_avx512)
foreach(target ${core_targets})
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET default)
    target_compile_options(${target} PRIVATE $<$<NOT:$<PLATFORM_ID:Darwin>>:-fno-semantic-interposition>)
  endif()
endforeach()
motefx_library(motefx_core DESCRIPTION "${PROJECT_DESCRIPTION}" STATIC_NEEDS -lm ${threads_flag})
