# How every motefx target is compiled.

function(motefx_configure target)
  if(TARGET motefx_generated)
    add_dependencies(${target} motefx_generated)
  endif()
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)
  target_compile_definitions(${target} PRIVATE MOTE_VERSION="${PROJECT_VERSION}")
  # Particles are useless unoptimised, and -ffast-math breaks them, whatever a parent project chooses for itself.
  if(NOT PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE -O3 -fno-fast-math)
  elseif(NOT CMAKE_BUILD_TYPE MATCHES "^(Debug|Release)$")
    target_compile_options(${target} PRIVATE -O3)
  endif()
  # No fused multiply-add, so that every instruction set gives the same bits.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-psabi
    -ffp-contract=off -fno-math-errno -fno-trapping-math $<$<BOOL:${MOTEFX_WERROR}>:-Werror>)
  if(MOTEFX_SANITIZE)
    target_compile_options(${target} PRIVATE -g1 -O1 -fsanitize=${MOTEFX_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${MOTEFX_SANITIZE})
  endif()
  if(MOTEFX_SANITIZE OR (PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE STREQUAL "Debug"))
    target_compile_definitions(${target} PRIVATE MOTE_SCALAR)
  elseif(CMAKE_C_COMPILER_ID MATCHES "Clang")
    target_compile_options(${target} PRIVATE $<IF:$<BOOL:${PROJECT_IS_TOP_LEVEL}>,-Werror=pass-failed,-Wno-pass-failed>)
  endif()
endfunction()

# Sets `result` to the C files under the given folders of src/.
function(motefx_sources result)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles the *_simd.c files among the arguments again for each wider instruction set, into `target`.
function(motefx_add_wide_kernels target)
  list(FILTER ARGN INCLUDE REGEX "_simd\\.c$")
  if(NOT ARGN OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    return()
  endif()
  set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # On Windows, gcc spills wide vectors to a stack that it has not aligned for them.
    list(APPEND avx2 -Wa,-muse-unaligned-vector-move)
  endif()
  set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
  foreach(isa avx2 avx512)
    add_library(${target}_${isa} OBJECT ${ARGN})
    motefx_configure(${target}_${isa})
    target_compile_options(${target}_${isa} PRIVATE ${${isa}})
    target_compile_definitions(${target}_${isa} PRIVATE MOTE_ISA_NAME=${isa})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${isa}>)
  endforeach()
endfunction()
