// Translates the OpenCL C on standard input to CUDA. Each argument NAME=VALUE is a macro that gets its value only after
// the translation, as in exported code.
#include "core/device/device.h"
#include "core/translation/portable.h"

#include <iostream>
#include <iterator>

int main(int argc, char** argv) try {
    ls::VariableMacros variables;
    std::string definitions;
    for (const std::string_view argument : std::span(argv, argc).subspan(1)) {
        const std::string_view name = argument.substr(0, argument.find('='));
        variables.emplace(name, false);
        definitions += ls::formatText("#define {} {}\n", name, argument.substr(name.size() + 1));
    }
    const ls::Program program{ls::Language::OpenCL, {std::istreambuf_iterator(std::cin), {}}, {}, {}};
    const ls::PortableProgram translated = ls::translateToCuda(program, variables);
    std::cout << translated.head << definitions << translated.body;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
