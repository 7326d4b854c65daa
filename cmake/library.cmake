# Makes a static library into one that others use: with its shared twin, its names and its pkg-config file.

# Goes up only when programs must be compiled again. tests/library/test_api.c has the sizes that it stands for.
set(MOTEFX_ABI 1)

# The symbols of a shared library. Those in the public headers have the version MOTEFX_<ABI>. The core
# also lends its internals to the optional parts, under a version that only this very release has, so
# the loader refuses to mix releases.
function(motefx_write_version_script path part)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/motefx/*.h)
  if(part)
    list(FILTER headers INCLUDE REGEX "/${part}\\.h$")
  else()
    list(FILTER headers EXCLUDE REGEX "/(gl|files)\\.h$")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(script "MOTEFX_${MOTEFX_ABI} {\nglobal:\n")
  foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nMOTE_API [^(]*" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *\n](mote_[a-z0-9_]+)$" "  \\1")
    foreach(name IN LISTS declarations)
      string(APPEND script "${name};\n")
    endforeach()
  endforeach()
  if(NOT part)
    string(APPEND script "};\nMOTEFX_PRIVATE_${PROJECT_VERSION} {\nglobal:\n  mote_*;\n")
  endif()
  file(CONFIGURE OUTPUT ${path} CONTENT "${script}local:\n  *;\n};\n")
endfunction()

# Further arguments are the system libraries that it needs.
function(motefx_add_shared_twin static shared part)
  set(nothing ${PROJECT_BINARY_DIR}/generated/nothing.c)
  set(script ${PROJECT_BINARY_DIR}/generated/${shared}.map)
  file(CONFIGURE OUTPUT ${nothing} CONTENT "typedef int nothing;\n")
  motefx_write_version_script(${script} "${part}")
  add_library(${shared} SHARED ${nothing})
  motefx_configure(${shared})
  set_target_properties(${shared} PROPERTIES
    VERSION ${MOTEFX_ABI}.${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} SOVERSION ${MOTEFX_ABI}
    LINK_DEPENDS "${script};$<TARGET_FILE:${static}>")
  # By its file, since linking the target would bring the static core along.
  add_dependencies(${shared} ${static})
  set(whole LINKER:--whole-archive,$<TARGET_FILE:${static}>,--no-whole-archive)
  if(APPLE)
    target_link_options(${shared} PRIVATE LINKER:-force_load,$<TARGET_FILE:${static}>)
  elseif(WIN32)
    target_link_options(${shared} PRIVATE LINKER:--export-all-symbols ${whole} -static-libgcc)
  else()
    target_link_options(${shared} PRIVATE LINKER:--version-script=${script},--as-needed,-Bsymbolic-functions ${whole}
      $<$<NOT:$<BOOL:${MOTEFX_SANITIZE}>>:LINKER:--no-undefined>)
  endif()
  target_link_libraries(${shared} PRIVATE ${ARGN} m)
  if(part)
    target_link_libraries(${shared} PUBLIC motefx_core_shared)
    set_target_properties(${shared} PROPERTIES INSTALL_RPATH $<IF:$<BOOL:${APPLE}>,@loader_path,$ORIGIN>)
  endif()
endfunction()

function(motefx_install_library static shared name description requires static_needs)
  install(TARGETS ${shared} ${static} EXPORT motefx)
  # From the file's own place, so that the tree may be installed under any prefix, or moved.
  set(here ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH headers ${here} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN static_needs " " static_needs)
  configure_file(${PROJECT_SOURCE_DIR}/packaging/motefx.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# motefx_library(TARGET [PART name] DESCRIPTION text STATIC_NEEDS flags...). With no part, it is the core.
function(motefx_library static)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "PART;DESCRIPTION" STATIC_NEEDS)
  set(shared ${static}_shared)
  set(name motefx)
  set(alias motefx)
  set(requires "")
  if(library_PART)
    set(name motefx-${library_PART})
    set(alias ${library_PART})
    set(requires "motefx = ${PROJECT_VERSION}")
  endif()
  motefx_add_shared_twin(${static} ${shared} "${library_PART}" ${library_STATIC_NEEDS})
  set_target_properties(${static} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${alias}_static)
  set_target_properties(${shared} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${alias})
  foreach(target ${static} ${shared})
    target_include_directories(${target} INTERFACE
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  endforeach()

  # Inside another project, the plain name follows BUILD_SHARED_LIBS, and only what is linked gets built.
  add_library(motefx::${alias}_static ALIAS ${static})
  if(BUILD_SHARED_LIBS)
    add_library(motefx::${alias} ALIAS ${shared})
  else()
    add_library(motefx::${alias} ALIAS ${static})
  endif()
  if(PROJECT_IS_TOP_LEVEL)
    motefx_install_library(${static} ${shared} ${name} "${library_DESCRIPTION}" "${requires}" "${library_STATIC_NEEDS}")
  else()
    set_target_properties(${shared} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()
