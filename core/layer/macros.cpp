#include "core/layer/macros.h"

#include "core/layer/input_list.h"
#include "core/text/embedded.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>

namespace ls {
namespace {

constexpr std::array<const char*, 4> sizeNames{"BATCH_NUM", "FEATURE_NUM", "SIZE_Y", "SIZE_X"};
constexpr std::array<const char*, 4> pitchNames{"BATCH", "FEATURE", "Y", "X"};
constexpr std::array<const char*, 2> weightNames{"OFM", "IFM"};

std::string textLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text)
        literal +=
            isNamePart(c) || c == ' ' ? std::string(1, c) : formatText("\\{:03o}", static_cast<unsigned char>(c));
    return literal + "\"";
}

List fastestFirst(const Shape& values) {
    Shape result(values.rbegin(), values.rend());
    result.resize(maxRank, 1);
    return listOf(result);
}

int64_t axisOr1(const Shape& values, size_t axis) {
    return axis < values.size() ? values[axis] : 1;
}

} // namespace

std::string cLiteral(const Number& number, bool asDouble) {
    const double value = asDouble ? toDouble(number) : static_cast<float>(toDouble(number));
    std::string text;
    if (number == Number(int64_t{INT64_MIN}))
        text = "-9223372036854775807 - 1";
    else if (isInteger(number))
        text = formatNumber(number);
    else if (!std::isfinite(value))
        text = std::isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY";
    else if (asDouble)
        text = formatNumber(value);
    else // the shortest digits that give this f32 back
        text = formatNumber(toDouble(*parseNumber(formatText("{}", static_cast<float>(value))))) + "f";
    return text.starts_with('-') ? "(" + text + ")" : text;
}

Macros::Macros(Language language) : language_(language) {
    prelude.addSections(embeddedKernel(language == Language::OpenCL ? "types.cl" : "types.cu"));
    prelude.addSections(embeddedKernel("common.h"));
}

void Macros::addArray(const std::string& name, std::span<const Scalar> items) {
    const bool hasFloat = !std::ranges::all_of(items, isInteger, &Scalar::number);
    const bool isWide =
        std::ranges::any_of(items, [](const Scalar& item) { return std::abs(toDouble(item.number)) > INT32_MAX; });
    std::string values = items.empty() ? "0" : "";
    for (const Scalar& item : items)
        values += (values.empty() ? "" : ", ") + cLiteral(hasFloat ? Number(toDouble(item.number)) : item.number);
    prelude.add({name}, formatText("LS_TABLE {} {}[] = {{{}}};\n",
                                   hasFloat ? "float"
                                   : isWide ? "long"
                                            : "int",
                                   name, values));
}

Result<void> Macros::addValue(const std::string& name, const Value& value) {
    for (const Scalar& item : itemsOf(value)) {
        if (const auto fits = encodeExactly(item.number, ElementType::F32); !fits)
            return fail(code::overflow, "{}, which is how a macro's floats arrive", fits.error().message);
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        prelude.define(name, textLiteral(*text));
    } else if (const auto* scalar = std::get_if<Scalar>(&value)) {
        prelude.define(name, cLiteral(scalar->number));
    } else if (const auto* list = std::get_if<List>(&value)) {
        const auto item = [&](size_t i) { return i < list->items.size() ? cLiteral(list->items[i].number) : "1"; };
        addArray(name, list->items);
        prelude.define(name + "_SIZE", toText(list->items.size()));
        for (size_t i = 0; list->kind == List::Kind::Size && i < 3; ++i)
            prelude.define(name + "_SIZE_" + "XYZ"[i], item(i));
        for (size_t i = 0; list->kind != List::Kind::Size && list->items.size() == 4 && i < 4; ++i)
            prelude.define(name + "_" + sizeNames[i], item(i));
    } else {
        return fail(code::badValue, "a macro cannot hold a tensor; use its .shape, or pass it in the call");
    }
    return {};
}

void Macros::addElementType(const std::string& prefix, ElementType type) {
    const auto spelt = [&](ElementType t) {
        return language_ == Language::OpenCL ? traits(t).openClName : traits(t).cudaName;
    };
    const bool isNarrowFloat = type == ElementType::F16 || type == ElementType::BF16;
    const std::string narrow = uppered(typeName(type));
    prelude.define(prefix + "_TYPE", spelt(type));
    prelude.define(prefix + "_IS_FLOAT", traits(type).isFloat ? "1" : "0");
    prelude.define(prefix + "_VALUE_TYPE", spelt(isNarrowFloat ? ElementType::F32 : type));
    prelude.define("TO_" + prefix + "_TYPE",
                   isNarrowFloat ? formatText("LS_TO_{}(v)", narrow)
                                 : formatText("(({})({}))", spelt(type), type == ElementType::Bool ? "(v) != 0" : "v"),
                   "(v)");
    prelude.define(prefix + "_LOAD", isNarrowFloat ? formatText("LS_LOAD_{}(p, i)", narrow) : "((p)[i])", "(p, i)");
    prelude.define(prefix + "_STORE",
                   isNarrowFloat ? formatText("LS_STORE_{}(p, i, v)", narrow)
                                 : formatText("((p)[i] = TO_{}_TYPE(v))", prefix),
                   "(p, i, v)");
}

void Macros::addTensor(const std::string& prefix, const Storage& storage, bool isWeights) {
    const Shape strides = storage.strides();
    const auto define = [&](const std::string& suffix, int64_t value) {
        prelude.define(prefix + "_" + suffix, toText(value));
    };
    for (size_t axis = 0; axis < sizeNames.size(); ++axis) {
        const bool isRenamed = isWeights && axis < weightNames.size();
        const std::string size = isRenamed ? weightNames[axis] + std::string("_NUM") : sizeNames[axis];
        define(size, axisOr1(storage.shape, axis));
        define((isRenamed ? weightNames[axis] : pitchNames[axis]) + std::string("_PITCH"), axisOr1(strides, axis));
        define("PAD_BEFORE_" + size, 0);
        define("PAD_AFTER_" + size, axisOr1(storage.extent(), axis) - axisOr1(storage.shape, axis));
    }
    define("OFFSET", 0);
    define("LENGTH", elementCount(storage.shape));
    define("DIMS", std::ssize(storage.shape));
    // Only the layout in force is defined, so that both #if and #ifdef tell them apart.
    for (size_t layout = 0; layout < layoutLetters.size(); ++layout) {
        const std::string name = formatText("{}_LAYOUT_{}", prefix, layoutLetters[layout]);
        if (static_cast<Layout>(layout) == storage.layout)
            prelude.define(name, "1");
        else
            prelude.add({name}, formatText("enum {{ {} = 0 }};\n", name));
    }
    const auto inStorageOrder = [&](const Shape& logical) {
        Shape stored;
        for (const size_t axis : storage.axisOrder())
            stored.push_back(logical[axis]);
        return stored;
    };
    addArray(prefix + "_SIZES", fastestFirst(inStorageOrder(storage.shape)).items);
    addArray(prefix + "_PITCHES", fastestFirst(inStorageOrder(strides)).items);
    addElementType(prefix, storage.type);
}

void Macros::addUnitType(ElementType type) {
    const ElementTraits& unit = traits(type);
    const auto defineValue = [&](const char* name, const std::string& literal) {
        prelude.define(name, unit.isFloat && unit.bytes == 2
                                 ? formatText("LS_VALUE_{}({})", uppered(unit.name), literal)
                                 : formatText("((UNIT_TYPE){})", literal));
    };
    addElementType("UNIT", type);
    defineValue("UNIT_VAL_MAX",
                type == ElementType::U64 ? "0xFFFFFFFFFFFFFFFF" : cLiteral(unit.highest, unit.bytes == 8));
    defineValue("UNIT_VAL_MIN", cLiteral(unit.lowest, unit.bytes == 8));
    defineValue("UNIT_VAL_ONE", unit.isFloat ? "1.0f" : "1");
    defineValue("UNIT_VAL_ZERO", unit.isFloat ? "0.0f" : "0");
    const bool isCudaHalf = language_ == Language::Cuda && unit.isFloat && unit.bytes == 2;
    for (const std::string name : {"max", "min"})
        prelude.define(formatText("UNIT_{}_FUNC", uppered(name)), isCudaHalf     ? "ls_f" + name
                                                                  : unit.isFloat ? "f" + name
                                                                                 : name);
}

void Macros::addLayerTensors(const Scope& scope, const Vocabulary& vocabulary) {
    const auto add = [&](const std::string& prefix, int index, bool isWeights) {
        // Most kernels name few tensors, and a tensor has forty macros.
        if (vocabulary.mayReachPart(prefix + "_"))
            addTensor(prefix, scope.tensors[index].storage, isWeights);
    };
    for (size_t i = 0; i < scope.inputs.size(); ++i)
        add(formatText("INPUT{}", i), scope.inputs[i], false);
    for (size_t i = 0; i < scope.outputs.size(); ++i)
        add(formatText("OUTPUT{}", i), scope.outputs[i], false);
    if (!scope.outputs.empty())
        add("OUTPUT", scope.outputs[0], false);
    for (const int index : scope.weights)
        add(uppered(scope.tensors[index].name), index, true);
    if (scope.inputList) {
        addElementType(uppered(scope.inputList->name), scope.tensors[scope.listedInputs()[0]].storage.type);
        addInputListMacros(prelude, scope, language_);
    }
    if (std::ranges::any_of(scope.tensors, &ScopeTensor::isError))
        prelude.define("REPORT", "((error)[0] = 1, (error)[1] = (value))", "(error, value)");
}

} // namespace ls
