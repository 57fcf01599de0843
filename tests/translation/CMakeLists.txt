add_executable(translate-to-cuda translate.cpp)
target_link_libraries(translate-to-cuda PRIVATE layersmith_base)

# A sample of the probes, with the translated code on the CPU. docs/architecture.md has the full run, on a GPU.
set(differential /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/differential.py")
add_test(NAME translation-probes COMMAND ${differential} generate probes.json)
add_test(NAME translation COMMAND ${differential} compare probes.json host opencl --stride 25 --jobs 1)
set_tests_properties(translation-probes PROPERTIES FIXTURES_SETUP probes)
set_tests_properties(translation PROPERTIES FIXTURES_REQUIRED probes
    ENVIRONMENT "LAYERSMITH=$<TARGET_FILE:layersmith>;CXX=${CMAKE_CXX_COMPILER}")
