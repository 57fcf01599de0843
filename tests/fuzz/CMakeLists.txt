# Each reader's folder holds seeds and past findings, which test-core replays.
add_library(layersmith_fuzz_readers STATIC readers.cpp)
target_link_libraries(layersmith_fuzz_readers PUBLIC layersmith_core)
foreach(reader expression layer npy kernel)
    add_executable(fuzz-${reader} entry.cpp)
    target_compile_definitions(fuzz-${reader} PRIVATE READER=${reader})
    target_link_libraries(fuzz-${reader} PRIVATE layersmith_fuzz_readers)
    target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer)
endforeach()
