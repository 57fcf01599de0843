set(CMAKE_AUTOMOC OFF)

find_package(cereal REQUIRED)
find_package(pugixml REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
# Static, since the worker is copied to machines that may lack them.
find_library(TURBOJPEG_ARCHIVE libturbojpeg.a REQUIRED)
find_library(ZLIB_ARCHIVE libz.a REQUIRED)

# For device/opencl/loader.h: each OpenCL function's name stands for a call through the loader.
find_file(OPENCL_HEADER CL/cl.h REQUIRED NO_CMAKE_ENVIRONMENT_PATH NO_SYSTEM_ENVIRONMENT_PATH)
file(READ "${OPENCL_HEADER}" declarations)
string(REGEX MATCHALL "\ncl[A-Z][A-Za-z0-9]*" names "${declarations}")
list(TRANSFORM names REPLACE "\n(.+)" "#define \\1 ls::LoadedOpenCl<decltype(::\\1), \"\\1\">::call\n")
list(JOIN names "" names)
file(CONFIGURE OUTPUT opencl_names.h CONTENT "${names}")

file(GLOB kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/kernels/*" "${PROJECT_SOURCE_DIR}/resources/python/*.py"
    "${PROJECT_SOURCE_DIR}/resources/remote/*")
# The editor reads its help from the manual.
foreach(page expressions kernels layer-format simplegpu)
    list(APPEND kernels "${PROJECT_SOURCE_DIR}/docs/${page}.md")
endforeach()
add_custom_command(OUTPUT embedded.cpp
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${kernels}" -DOUTPUT=embedded.cpp -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    DEPENDS ${kernels} "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake" VERBATIM)

# What the program and its worker share. No Qt.
file(GLOB sources CONFIGURE_DEPENDS text/*.cpp tensor/*.cpp plan/*.cpp measure/*.cpp preprocessor/*.cpp
    translation/*.cpp)
add_library(layersmith_base STATIC ${sources} worker/wire.cpp embedded.cpp)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(layersmith_base PUBLIC Threads::Threads
    PRIVATE cereal::cereal "${TURBOJPEG_ARCHIVE}" "${ZLIB_ARCHIVE}")
target_precompile_headers(layersmith_base PRIVATE <algorithm> <filesystem> <functional> <map> <variant> <format> <expected>)

# Everything that touches a device. No Qt, and only the worker links it.
file(GLOB sources CONFIGURE_DEPENDS device/*.cpp device/opencl/*.cpp worker/*.cpp)
list(FILTER sources EXCLUDE REGEX "wire.cpp$")
add_library(layersmith_device STATIC ${sources} device/cuda/grid.cpp device/cuda/signature.cpp)
target_link_libraries(layersmith_device PUBLIC layersmith_base PRIVATE ${CMAKE_DL_LIBS})
file(GLOB sources device/opencl/*.cpp)
set_source_files_properties(${sources} PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
target_precompile_headers(layersmith_device REUSE_FROM layersmith_base)
if(LAYERSMITH_CUDA)
    find_package(CUDAToolkit 12 QUIET)
endif()
if(CUDAToolkit_FOUND)
    # Headers only: the libraries are loaded at run time.
    target_sources(layersmith_device PRIVATE device/cuda/cuda_device.cpp device/cuda/cuda_module.cpp device/cuda/nvrtc.cpp
        device/cuda/precompiled_header.cpp)
    # After the system's, so that the toolkit's own OpenCL headers stay unused.
    list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -idirafter OUTPUT_VARIABLE cuda_include_options)
    target_compile_options(layersmith_device PRIVATE ${cuda_include_options})
    set_source_files_properties(device/drivers.cpp PROPERTIES COMPILE_DEFINITIONS LAYERSMITH_HAS_CUDA)
else()
    message(STATUS "No CUDA toolkit 12 or newer: building with OpenCL alone")
endif()

# The analysis, and the parent's side of a run. No widgets.
file(GLOB sources CONFIGURE_DEPENDS assist/*.cpp export/*.cpp expr/*.cpp layer/*.cpp run/*.cpp simplegpu/*.cpp tune/*.cpp verify/*.cpp)
add_library(layersmith_core STATIC ${sources})
include(export/templates.cmake)
target_link_libraries(layersmith_core PUBLIC layersmith_base Qt6::Core PRIVATE Qt6::Gui pugixml::pugixml "${ZIP_LIBRARY}")
target_precompile_headers(layersmith_core PRIVATE <algorithm> <filesystem> <functional> <map> <set> <variant> <format> <expected>)
