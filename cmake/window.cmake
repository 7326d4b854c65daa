# The program's window. Only these libraries' headers are used here: they are opened when a window is.
pkg_check_modules(WINDOW_OPENED REQUIRED glfw3 x11 xext alsa)
target_include_directories(motefx SYSTEM PRIVATE ${WINDOW_OPENED_INCLUDE_DIRS})

# The tests drag files onto the window as a file manager would.
if(MOTEFX_TESTS)
  pkg_check_modules(WINDOW_TEST_X11 REQUIRED IMPORTED_TARGET x11)
  add_executable(drag_files ${PROJECT_SOURCE_DIR}/tests/cli/drag_files.c)
  motefx_configure(drag_files)
  set_target_properties(drag_files PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
  target_link_libraries(drag_files PRIVATE PkgConfig::WINDOW_TEST_X11)
  add_dependencies(motefx drag_files)
endif()
