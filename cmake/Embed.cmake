# Run as a script: writes OUTPUT, a source file that holds the text of each of FILES.
set(entries "")
foreach(path IN LISTS FILES)
    get_filename_component(name "${path}" NAME)
    file(READ "${path}" text)
    string(APPEND entries "    if (name == \"${name}\")\n        return R\"embedded(${text})embedded\";\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"core/text/embedded.h\"

std::string_view ls::embeddedKernel(std::string_view name) {
${entries}    return {};
}
")
