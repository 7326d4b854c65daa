# The parts that stand on system libraries.
find_package(PkgConfig REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/load.cmake OPTIONAL)
include(${CMAKE_CURRENT_LIST_DIR}/write.cmake OPTIONAL)
include(${CMAKE_CURRENT_LIST_DIR}/cli.cmake OPTIONAL)
