find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# It is copied to servers, so it needs only the C run-time libraries.
add_executable(layersmith-worker worker_main.cpp worker_libraries.cpp)
set_source_files_properties(worker_libraries.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(layersmith-worker PRIVATE layersmith_device)

# A library, so that the tests and the benchmark drive the real window.
file(GLOB sources CONFIGURE_DEPENDS window/*.cpp window/*.h)
add_library(layersmith_window STATIC ${sources})
target_link_libraries(layersmith_window PUBLIC layersmith_widgets)
target_precompile_headers(layersmith_window REUSE_FROM layersmith_widgets)
add_dependencies(layersmith_window layersmith-worker)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(layersmith main.cpp ${sources})
target_link_libraries(layersmith PRIVATE layersmith_window CLI11::CLI11 nlohmann_json::nlohmann_json)
