#include "tests/fuzz/readers.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    ls::fuzz::READER(std::string(data, size));
    return 0;
}
