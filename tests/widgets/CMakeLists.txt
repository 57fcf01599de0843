find_package(Qt6 REQUIRED COMPONENTS Test)

add_library(window_driver STATIC driver.cpp)
target_link_libraries(window_driver PUBLIC layersmith_window Qt6::Test)
target_precompile_headers(window_driver PRIVATE <QtWidgets> <QTest> <condition_variable> <format> <expected>)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp *_test.h)
add_executable(test-window main.cpp window_tests.h ${sources})
target_link_libraries(test-window PRIVATE window_driver)
target_precompile_headers(test-window PRIVATE <QtWidgets> <QTest> <condition_variable> <format> <expected>)
add_test(NAME window COMMAND test-window)
set_tests_properties(window PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 300)
