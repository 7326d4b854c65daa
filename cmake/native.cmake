# The program, and the parts that only it uses.
include(${CMAKE_CURRENT_LIST_DIR}/write.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/cli.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/window.cmake)
