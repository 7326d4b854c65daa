# The core, which needs only the C library.
find_package(Threads REQUIRED)
motefx_sources(core_sources base read sample pair motion scene bake render/cpu)
add_library(motefx_core STATIC ${core_sources})
motefx_configure(motefx_core)
motefx_add_wide_kernels(motefx_core ${core_sources})
target_link_libraries(motefx_core PUBLIC m Threads::Threads)
