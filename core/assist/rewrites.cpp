#include "core/assist/rewrites.h"

#include "core/assist/c_literal.h"
#include "core/assist/kernel_text.h"
#include "core/assist/kernel_words.h"
#include "core/layer/xml_edits.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace ls::assist {
namespace {

struct KernelNumber {
    KernelText text;
    size_t token;
    NumericLiteral literal;
};

Result<KernelNumber> numberAt(const Caret& caret) {
    if (caret.analysis.simpleGpu)
        return fail(code::badValue, "an OpenVINO layer has no options; a <Define> with a param gives a control");
    KernelText text(caret.source);
    const auto token = caret.isInXml() || caret.isInPython() ? std::nullopt : text.tokenAt(caret.offset);
    if (!token || text.tokens[*token].kind != CToken::Kind::Number)
        return fail(code::badValue, "put the caret on a number in the kernel");
    if (!caret.analysis.plan)
        return fail(code::badValue, "mend the errors of the XML first");
    const Span span = text.tokens[*token].span();
    if (caret.source->text()[span.end] == '\'' || (span.begin > 0 && caret.source->text()[span.begin - 1] == '\''))
        return fail(code::badValue, "remove the digit separators (') from the literal first");
    const std::string written(text.tokens[*token].text);
    auto literal = parseNumericLiteral(written);
    if (literal && literal->type.name == "double" &&
        caret.analysis.kernel->value("flags").contains("-cl-single-precision-constant"))
        literal = parseNumericLiteral(written + "f");
    if (!literal)
        return failureOf(literal);
    return KernelNumber{std::move(text), *token, *literal};
}

/// The least of 1, 2, 5, 10, 20 … that is `value` or more.
double roundBound(double value) {
    const double decade = std::pow(10, std::floor(std::log10(value)));
    return decade * (value <= decade ? 1 : value <= 2 * decade ? 2 : value <= 5 * decade ? 5 : 10);
}

/// The range stays within the literal's type, so that no position of the slider overflows it.
std::string optionFor(const NumericLiteral& literal, const std::string& name) {
    const double value = toDouble(literal.value);
    const double high = value <= 0 ? 1 : roundBound(std::min(2 * value, 1e308));
    if (!isInteger(literal.value)) {
        const double limit = std::max(literal.type.maxValue, value);
        return formatText(R"(<Option name="{}" type="float" value="{}" min="{}" max="{}"/>)", name, toText(value),
                          value == 0 ? -1 : 0,
                          value < high && high < limit ? formatText("{:.6g}", high) : toText(limit));
    }
    // Up to INT32_MAX a macro is an `int`, on which `makeMacroUse` relies.
    const bool isNarrow = !literal.type.suffix.ends_with('l');
    const double limit = isNarrow && value <= INT32_MAX ? INT32_MAX : std::min(literal.type.maxValue, 0x1p63);
    const double max = std::clamp(high, 10.0, limit);
    const int64_t min = value < 0 ? INT64_MIN : value == 0 ? 0 : 1; // from 1, since it may divide
    return formatText(R"(<Option name="{}" type="int" value="{}" min="{}" max="{}"/>)", name,
                      formatNumber(literal.value), min,
                      value < 0       ? -1
                      : max == 0x1p63 ? INT64_MAX
                                      : static_cast<int64_t>(max));
}

/// An expression that stands for the literal in the kernel, and the expression of the XML that supplies its value.
struct SliderUse {
    std::string code, value;
    std::string_view parameterType = {};
};

std::string formatCast(const LiteralType& type, const std::string& operand) {
    return formatText("(({}){})", type.name, operand);
}

/// A product with a double literal, not the type's name: without fp64 it then compiles as a float, as the literal did.
Result<SliderUse> makeDoubleUse(const Analysis& analysis, double value, const std::string& word,
                                const std::string& option) {
    const bool supportsF64 =
        analysis.type == ElementType::F64 || std::ranges::contains(analysis.types, ElementType::F64);
    if (value == 0 || (!supportsF64 && value <= FLT_MAX && static_cast<float>(value) == value))
        return SliderUse{formatText("({} * 1.0)", word), option, "float"};
    // A float would drop bits of this double, so it travels as a fixed-point `long`. The range needs 3 more bits.
    const int exponent = std::ilogb(value), shift = 59 - exponent;
    if (shift >= DBL_MAX_EXP - 1)
        return fail(code::badValue, "the literal {} is too small for a macro to hold exactly", value);
    const bool scaleUnderflowsFloat = -shift < FLT_MIN_EXP;
    return SliderUse{scaleUnderflowsFloat ? formatText("({} * 0x1p-59 * 0x1p{})", word, exponent)
                                          : formatText("({} * 0x1p{})", word, -shift),
                     formatText("int({} * pow(2.0, {}))", option, shift), "long"};
}

/// A `<Define>` is an `int`, a `long` or a `float`, whichever its value needs; the use restores the literal's type.
Result<SliderUse> makeMacroUse(const Analysis& analysis, const KernelNumber& number, const std::string& name) {
    const auto& [type, literalValue] = number.literal;
    const std::string macro = uppered(name), option = "@" + name;
    const double value = toDouble(literalValue);
    if (type.name == "int" || type.name == "float")
        return SliderUse{macro, option};
    if (isInteger(literalValue)) { // `#if` accepts no cast, and has only 64-bit types
        const CTokens& tokens = number.text.tokens;
        const size_t first =
            std::ranges::find(tokens, tokens[number.token].directive, &CToken::directive) - tokens.begin();
        const bool isInCondition = startsDirective(tokens, first, "if") || startsDirective(tokens, first, "elif");
        const bool needsCast = type.suffix == "u" && value > INT32_MAX && !isInCondition;
        return SliderUse{needsCast ? formatCast(type, macro) : formatText("({} + 0{})", macro, uppered(type.suffix)),
                         option};
    }
    return type.name == "half" ? SliderUse{formatCast(type, macro), option}
                               : makeDoubleUse(analysis, value, macro, option);
}

Result<SliderUse> makeParameterUse(const Analysis& analysis, const KernelNumber& number, const std::string& name) {
    const LiteralType& type = number.literal.type;
    const double value = toDouble(number.literal.value);
    const auto isF64 = [](ElementType listed) { return listed == ElementType::F64; };
    const bool mayDeclareDouble = sameIgnoringCase(number.text.source->path().extension().string(), ".cu") ||
                                  (isF64(analysis.type) && std::ranges::all_of(analysis.types, isF64)) ||
                                  value > FLT_MAX || (value > 0 && value < FLT_TRUE_MIN);
    if (type.name == "double" && !mayDeclareDouble)
        return makeDoubleUse(analysis, value, name, "@" + name);
    return SliderUse{type.name == type.parameterType ? name : formatCast(type, name), "@" + name, type.parameterType};
}

/// Whether the compiler must know the number: in a directive, a case, or the size or contents of a declared array.
bool mustBeConstant(const KernelText& text, size_t token) {
    const CTokens& tokens = text.tokens;
    constexpr std::array<std::string_view, 5> constantContexts{"constexpr", "LOOP", "static", "constant", "__constant"};
    size_t first = token;
    while (first > 0 && tokens[first - 1].text != ";" && tokens[first - 1].text != "}" &&
           !(tokens[first - 1].text == "{" && textAt(tokens, first - 2) != "="))
        --first;
    bool isConstant = tokens[token].directive != 0 || textAt(tokens, token - 1) == "case" ||
                      (textAt(tokens, token - 1) == "<" && textAt(tokens, token + 1) == ">");
    for (size_t index = first; index < token; ++index) {
        const bool isArray = textAt(tokens, index + 1) == "[" && text.declarationOf(tokens[index].text, index) == index;
        isConstant = isConstant || isArray || std::ranges::contains(constantContexts, tokens[index].text);
    }
    return isConstant;
}

/// Appends to the kernel's parameters and to each call's arguments. False if that would not reach every caller.
bool passAsArgument(const Analysis& analysis, const KernelNumber& number, const std::string& name, const SliderUse& use,
                    FileEdits& xml, FileEdits& code) {
    const KernelText& text = number.text;
    const auto function = text.functionAround(number.token);
    const KernelDefinition* kernel = function ? text.kernelOf(*function) : nullptr;
    if (!kernel || kernel->parameters.empty() || number.token < kernel->body || mustBeConstant(text, number.token))
        return false;
    const std::string_view entry = text.tokens[kernel->name].text;
    const auto calls = callsOf(analysis, text.source->path(), entry);
    if (calls.empty() || std::ranges::count(text.tokens, entry, &CToken::text) > 1)
        return false;
    // After the last that the calls pass, since a pointer to local memory must stay at the end.
    const size_t count = std::clamp<size_t>(calls[0]->tree->nodes.back().children.size(), 1, kernel->parameters.size());
    const size_t end = text.tokens[kernel->parameters[count - 1].last - 1].span().end;
    code.edits.push_back({{end, end}, formatText(", {} {}", use.parameterType, name)});
    for (const XmlAttribute* call : calls) {
        const size_t close = call->tree->nodes.back().span.end - 1;
        xml.edits.push_back({{close, close}, ", " + use.value});
    }
    return true;
}

/// The line break and the indentation that put text under the line at `offset`.
std::string breakLike(const Source& source, size_t offset) {
    const std::string_view line = source.text(source.lineAround(offset));
    return formatText("{}{}", lineEndOf(source), line.substr(0, line.find_first_not_of(" \t")));
}

TextEdit insertBefore(const Source& source, const XmlElement& element, const std::string& line) {
    const size_t begin = element.nameSpan.begin - 1;
    return {{begin, begin}, line + breakLike(source, begin)};
}

} // namespace

Result<std::string> suggestSliderName(const Caret& caret) {
    return numberAt(caret).transform([&](const KernelNumber& number) {
        std::string stem = "amount";
        for (size_t index = number.token;
             index > 0 && std::string_view(";{}").find(number.text.tokens[index].text) == std::string_view::npos;
             --index) {
            if (number.text.tokens[index].text == "=" && number.text.tokens[index - 1].isName())
                stem = lowered(number.text.tokens[index - 1].text) + "_amount";
        }
        std::string name = stem;
        for (int count = 2; count < 100 && !makeSlider(caret, name); ++count)
            name = stem + toText(count);
        return name;
    });
}

Result<std::vector<FileEdits>> makeSlider(const Caret& caret, const std::string& name) {
    const auto number = numberAt(caret);
    if (!number)
        return failureOf(number);
    if (!isName(name))
        return fail(code::badValue, "a name is letters, digits and _, with no digit first");
    const std::vector<XmlElement>& elements = caret.analysis.file->root->children;
    FileEdits xml{caret.analysis.file->source, {}}, code{caret.source, {}};
    const auto parameterUse = makeParameterUse(caret.analysis, *number, name);
    const bool isArgument = parameterUse && passAsArgument(caret.analysis, *number, name, *parameterUse, xml, code);
    const std::string word = isArgument ? name : uppered(name);
    const auto usesWord = [&](const KernelText& text) {
        return std::ranges::count(text.tokens, word, &CToken::text) > 0;
    };
    if (caret.analysis.scope.options.contains(name) || std::ranges::any_of(kernelTextsOf(caret), usesWord) ||
        macrosOnOffer(caret.analysis).contains(word) || std::ranges::count(builtInsFor({}), word, &Term::name) > 0)
        return fail(code::duplicate, "'{}' is in use already", word);
    const auto use = isArgument ? parameterUse : makeMacroUse(caret.analysis, *number, name);
    if (!use)
        return failureOf(use);
    code.edits.push_back({number->text.tokens[number->token].span(), use->code});
    for (const XmlElement& kernel : elements) {
        if (!isArgument && kernel.name == "Kernel" && !kernel.children.empty())
            xml.edits.push_back(insertBefore(*xml.source, kernel.children[0],
                                             formatText(R"(<Define name="{}" value="{}"/>)", word, use->value)));
    }
    // After the last option, or else before the first output.
    const auto last =
        std::find_if(elements.rbegin(), elements.rend(), [](const XmlElement& e) { return e.name == "Option"; });
    if (last == elements.rend()) {
        xml.edits.push_back(insertBefore(*xml.source, *std::ranges::find(elements, "Output", &XmlElement::name),
                                         optionFor(number->literal, name)));
    } else if (const size_t end = xml.source->text().find('>', last->tagSpan().end) + 1;
               xml.source->text()[end - 2] == '/') {
        xml.edits.push_back(
            {{end, end}, breakLike(*xml.source, last->nameSpan.begin) + optionFor(number->literal, name)});
    } else {
        xml.edits.push_back(insertBefore(*xml.source, *last, optionFor(number->literal, name)));
    }
    return checked(caret, {xml, code});
}

std::vector<TextEdit> toggleComment(const Source& source, Span selection, bool isXml) {
    const std::string_view open = isXml                                ? "<!--"
                                  : source.path().extension() == ".py" ? "#"
                                                                       : "//",
                           close = isXml ? "-->" : "";
    const int first = source.position(selection.begin).line;
    const int last = source.position(std::max(selection.begin + 1, selection.end) - 1).line;
    std::vector<Span> lines;
    size_t indent = std::string::npos;
    for (int number = first; number <= last; ++number) {
        if (const Span line = source.trimmedLine(number); line.size() > 0) {
            lines.push_back(line);
            indent = std::min(indent, line.begin - source.line(number).begin);
        }
    }
    const auto isComment = [&](Span line) {
        return line.size() >= open.size() + close.size() && source.text(line).starts_with(open) &&
               source.text(line).ends_with(close);
    };
    const bool uncomments = std::ranges::all_of(lines, isComment);
    std::vector<TextEdit> edits;
    for (const Span line : lines) {
        std::string_view inner = source.text(line);
        if (uncomments) {
            inner = inner.substr(open.size(), inner.size() - open.size() - close.size());
            const size_t lead = inner.starts_with(' ') ? 1 : 0,
                         tail = isXml && inner.size() > 1 && inner.ends_with(' ') ? 1 : 0;
            edits.push_back({{line.begin, line.begin + open.size() + lead}, ""});
            if (isXml)
                edits.push_back({{line.end - close.size() - tail, line.end}, ""});
        } else if (!isXml || inner.find(close) == std::string_view::npos) { // XML's comments do not nest
            const size_t begin = source.lineAround(line.begin).begin + indent;
            edits.push_back({{begin, begin}, std::string(open) + " "});
            if (isXml)
                edits.push_back({{line.end, line.end}, " -->"});
        }
    }
    return edits;
}

std::optional<TextEdit> addReference(const Analysis& analysis) {
    const Source& source = *analysis.file->source;
    const size_t end = source.text().rfind("</");
    if (analysis.reference || analysis.simpleGpu || !analysis.kernel || end == std::string::npos)
        return std::nullopt;
    const size_t after = source.text().find_last_not_of(" \t\r\n", end - 1) + 1;
    return TextEdit{{after, after},
                    breakLike(source, analysis.kernel->nameSpan.begin) + R"(<Reference source="reference.py"/>)"};
}

std::string referenceSkeleton(const Analysis& analysis) {
    const Scope& scope = analysis.scope;
    std::vector<std::string> parameters;
    const size_t single = scope.inputs.size() - scope.listedInputs().size();
    for (size_t index = 0; index < single; ++index) {
        const std::string& name = scope.tensors[scope.inputs[index]].name;
        parameters.push_back(isName(name) && name != "in" ? name : single == 1 ? "x" : formatText("x{}", index));
    }
    if (scope.inputList)
        parameters.push_back("*" + scope.inputList->name);
    for (const int weights : scope.weights)
        parameters.push_back(scope.tensors[weights].name);
    for (const Setting& setting : analysis.settings) {
        if (setting.tune.empty() && std::ranges::count(parameters, setting.name) == 0)
            parameters.push_back(setting.name);
    }
    return formatText("import numpy as np\n\n\ndef reference({}):\n"
                      "    raise NotImplementedError(\"return the expected output as an array\")\n",
                      joinItems(parameters, ", "));
}

} // namespace ls::assist
