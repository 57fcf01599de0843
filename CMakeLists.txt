cmake_minimum_required(VERSION 4.4)
project(Layersmith VERSION 0.1.0 LANGUAGES CXX)

# Clang serves only the lint and the fuzzers, with GCC 16's standard library.
if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16) AND
   NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
    message(FATAL_ERROR "Layersmith needs GCC 16 or newer, but ${CMAKE_CXX_COMPILER} is "
        "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX to GCC 16's g++.")
endif()

option(LAYERSMITH_CUDA "Build the CUDA back end if toolkit 12 or newer is found" ON)
option(LAYERSMITH_TESTS "Build the tests and the benchmark" OFF)
option(LAYERSMITH_FUZZ "Build the fuzzers, and everything with sanitizers; needs Clang" OFF)
option(LAYERSMITH_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# Designated initialisers that leave fields to their defaults are this project's style.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${LAYERSMITH_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # False positives inside std::optional, std::variant and std::vector.
    add_compile_options(-Wno-maybe-uninitialized -Wno-free-nonheap-object)
endif()
# Debian 12 and the GPU hosts have older run-time libraries. Our copies stay hidden from Qt and the drivers, and the
# unwinder stays shared, since a process can have only one.
add_link_options(-static-libstdc++ LINKER:--as-needed,--exclude-libs,ALL)
add_compile_options(-fvisibility=hidden -fvisibility-inlines-hidden)
link_libraries(gcc)
add_compile_definitions(LAYERSMITH_VERSION="${PROJECT_VERSION}")
include_directories("${PROJECT_SOURCE_DIR}")

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Svg)
find_package(Threads REQUIRED)

if(LAYERSMITH_FUZZ)
    add_compile_options(-g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

# The program finds its samples beside itself, so a copy of bin/ and share/ runs anywhere.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/layersmith" "${PROJECT_BINARY_DIR}/share/doc/layersmith")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_BINARY_DIR}/share/doc/layersmith/docs" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/samples" "${PROJECT_BINARY_DIR}/share/layersmith/samples" SYMBOLIC)

add_subdirectory(core)
add_subdirectory(core/exchange)
# The lint turns this off: it checks our code, and builds nothing.
set(CMAKE_AUTOMOC ON CACHE BOOL "Run moc")
add_subdirectory(widgets)
add_subdirectory(app)
include(cmake/Install.cmake)
if(LAYERSMITH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(LAYERSMITH_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
