find_package(Qt6 REQUIRED COMPONENTS PrintSupport)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)
find_path(BOOTSTRAP_ICONS play-fill.svg PATHS /usr/share/bootstrap-icons/svg REQUIRED)

set(icons
    pin-angle sliders
    arrow-counterclockwise check2-circle chevron-left chevron-right circle-half exclamation-triangle-fill file-earmark-code
    file-earmark-plus folder2-open fullscreen grid layers-half layout-split lightning-charge play-fill save x-circle-fill)
list(APPEND icons arrow-down arrow-up download easel2 file-earmark-richtext image pause-fill x-lg)
set(entries "")
foreach(name IN LISTS icons)
    string(APPEND entries "<file alias=\"icons/${name}.svg\">${BOOTSTRAP_ICONS}/${name}.svg</file>\n")
endforeach()
string(APPEND entries "<file alias=\"new-layer/example.jpg\">${PROJECT_SOURCE_DIR}/samples/landscape/thumbnail.jpg</file>\n")
file(GLOB templates CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/resources" "${PROJECT_SOURCE_DIR}/resources/new-layer/*/*.*")
foreach(name theme.qss present.qss report.html arrow-down.svg tick.svg ${templates})
    string(APPEND entries "<file alias=\"${name}\">${PROJECT_SOURCE_DIR}/resources/${name}</file>\n")
endforeach()
file(CONFIGURE OUTPUT widgets.qrc CONTENT "<RCC><qresource>\n${entries}</qresource></RCC>\n")
qt_add_resources(resources "${CMAKE_CURRENT_BINARY_DIR}/widgets.qrc")
set_source_files_properties(${resources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(layersmith_widgets STATIC ${sources} ${resources})
target_link_libraries(layersmith_widgets
    PUBLIC layersmith_core Qt6::Widgets Qt6::Svg Qt6::PrintSupport "${QSCINTILLA_LIBRARY}" "${QCUSTOMPLOT_LIBRARY}")
target_compile_definitions(layersmith_widgets PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_precompile_headers(layersmith_widgets PRIVATE <QtWidgets> <condition_variable> <filesystem> <format> <expected>)
