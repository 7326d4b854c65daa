# Each tests/fuzz/fuzz_NAME.c is a libFuzzer target. They need clang, and a build folder of their own:
#   cmake -B build-fuzz -DMOTEFX_SANITIZE=fuzzer-no-link,address,undefined
if(NOT MOTEFX_SANITIZE MATCHES "fuzzer-no-link")
  return()
endif()

file(GLOB fuzz_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/fuzz/fuzz_*.c)
add_custom_target(fuzzers)
foreach(source ${fuzz_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  motefx_configure(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE motefx_load)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
