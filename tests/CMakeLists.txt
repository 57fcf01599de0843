find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/share/layersmith/tests" SYMBOLIC)

# Holds main(), which runs every suite of its binary, or the one that the first argument names.
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(layersmith_testing STATIC ${sources})
target_link_libraries(layersmith_testing PUBLIC layersmith_core Qt6::Gui Qt6::Test)
target_precompile_headers(layersmith_testing PRIVATE <QTest> <filesystem> <map> <set> <variant> <format> <expected>)

# Makes NAME.moc for each suite, from its outline.
function(add_moc_outlines target)
    set(script "${CMAKE_CURRENT_SOURCE_DIR}/support/outline.sed")
    foreach(suite ${ARGN})
        cmake_path(GET suite STEM name)
        add_custom_command(OUTPUT ${name}.moc DEPENDS "${suite}" "${script}" VERBATIM
            COMMAND sed -nEf "${script}" "${suite}" > ${name}.outline
            COMMAND Qt6::moc -i ${name}.outline -o ${name}.moc)
        target_sources(${target} PRIVATE ${name}.moc)
    endforeach()
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
    set_target_properties(${target} PROPERTIES AUTOMOC OFF)
endfunction()

foreach(folder core device)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(test-${folder} ${sources})
    target_link_libraries(test-${folder} PRIVATE layersmith_testing)
    target_precompile_headers(test-${folder} REUSE_FROM layersmith_testing)
    # Optimising the tests' own code would take longer than running it.
    target_compile_options(test-${folder} PRIVATE -O0)
    file(GLOB suites CONFIGURE_DEPENDS ${folder}/*_test.cpp ${folder}/*_suite.h)
    add_moc_outlines(test-${folder} ${suites})
    add_test(NAME ${folder} COMMAND test-${folder})
endforeach()
target_compile_options(layersmith_testing PRIVATE -O0)
target_sources(test-core PRIVATE fuzz/readers.cpp)
target_link_libraries(test-core PRIVATE rapidcheck)
add_dependencies(test-device layersmith-worker)

add_test(NAME cli COMMAND /usr/bin/python3 -B -m unittest discover -s "${CMAKE_CURRENT_SOURCE_DIR}/cli")
set_tests_properties(cli PROPERTIES ENVIRONMENT
    "LAYERSMITH=$<TARGET_FILE:layersmith>;LAYERSMITH_TEST_PYTHON=${PROJECT_BINARY_DIR}/venv/bin/python")

foreach(folder widgets bench docs translation)
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
        add_subdirectory(${folder})
    endif()
endforeach()
