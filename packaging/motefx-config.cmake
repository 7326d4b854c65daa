# find_package(motefx [COMPONENTS gl files]) gives motefx::motefx, motefx::gl and motefx::files,
# and each again with _static after its name.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/motefx-targets.cmake)

foreach(motefx_part IN LISTS motefx_FIND_COMPONENTS)
  if(TARGET motefx::${motefx_part})
    set(motefx_${motefx_part}_FOUND TRUE)
  elseif(motefx_FIND_REQUIRED_${motefx_part})
    set(motefx_FOUND FALSE)
    set(motefx_NOT_FOUND_MESSAGE "this copy of motefx has no part named ${motefx_part}")
  endif()
endforeach()
unset(motefx_part)
