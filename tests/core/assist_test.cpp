#include "core/assist/completion.h"
#include "core/assist/hover.h"
#include "core/assist/python_references.h"
#include "core/assist/rewrites.h"
#include "core/assist/symbols.h"
#include "tests/support/testing.h"

#include <random>

namespace ls::testing {

class AssistTest : public QObject {
    Q_OBJECT

    Folder folder;
    std::map<std::string, std::string> texts;
    Files files;
    std::optional<Analysis> analysis;

    /// Replaces the first `old` of a file by `marked`, in which a bar stands for the caret.
    assist::Caret caretAt(const std::string& name, const std::string& marked, std::string old = {}) {
        old = old.empty() ? replaced(marked, "|", "") : old;
        const size_t at = texts[name].find(old);
        if (at == std::string::npos)
            qFatal("%s does not hold %s", name.c_str(), old.c_str());
        files = {};
        for (auto [file, text] : texts)
            folder.write(file, file == name ? text.replace(at, old.size(), replaced(marked, "|", "")) : text);
        analysis = analyse(folder.path("layer.xml"), files);
        return {*analysis, files, *files.text(folder.path(name)), at + marked.find('|')};
    }

    std::string offered(const std::string& name, const std::string& marked, const std::string& old = {},
                        size_t most = 3) {
        std::vector<std::string> labels;
        for (const assist::Completion& item : assist::complete(caretAt(name, marked, old)).items)
            labels.push_back(item.label + item.afterLabel + (item.afterCaret.empty() ? "" : "|") + item.afterCaret);
        labels.resize(std::min(labels.size(), most));
        return joinItems(labels, " ");
    }

    std::string hover(const std::string& name, const std::string& marked) {
        const assist::Hover found = assist::hoverAt(caretAt(name, marked));
        return found.code + " | " + found.help;
    }

    std::string definition(const std::string& name, const std::string& marked) {
        const auto found = assist::definitionAt(caretAt(name, marked));
        return !found ? ""
                      : formatText("{}:{} {}", found->source->path().filename().string(),
                                   found->source->position(found->span.begin).line, found->source->text(found->span));
    }

    /// Gives the message of a refusal.
    std::string apply(const Result<std::vector<assist::FileEdits>>& edits) {
        for (const assist::FileEdits& file : edits.value_or(std::vector<assist::FileEdits>()))
            texts[file.source->path().filename().string()] = withEdits(file.source->text(), file.edits);
        return edits ? "" : edits.error().message;
    }

    bool holds(const std::string& name, const std::string& words) {
        return texts[name].find(words) != std::string::npos;
    }

private slots:
    void init() {
        texts["layer.xml"] = R"x(<Layer name="Gain é" types="f32,f16">
  <Input shape="1,3,6,8"/>
  <Parameter name="stride" value="2"/>
  <Option name="gain" value="1" min="0" max="4" legend="Brightness"/>
  <Preset name="Off" gain="0"/>
  <Case stride="3" gain="2"/>
  <Let name="rows" value="ceil_div(in.h, stride)"/>
  <Weights name="bias" dim="in.c"/>
  <Output dim="in.n, in.c, rows, in.w"/>
  <Kernel source="k.cl">
    <Define name="STEP" value="stride"/>
    <Launch call="run(in, weights.bias, out, out.size, @gain)" global="out.size" local="8" shared="32"/>
  </Kernel>
  <Reference source="r.py"/>
</Layer>)x";
        texts["k.cl"] = R"(static float half_of(float gain) { return gain * 0.5f; }
kernel void run(global const INPUT0_TYPE* in, global const BIAS_TYPE* bias, global OUTPUT_TYPE* out,
                int n, float gain, local float* work)
{
    float cells[4]; // gain, in a comment
    const int i = get_global_id(0);
    const float lift = 0.25f * BIAS_LOAD(bias, i % STEP);
    if (i < n) OUTPUT_STORE(out, i, half_of(gain * INPUT0_LOAD(in, i)) + lift);
})";
        texts["r.py"] = "def scale(gain):\n    return gain\n\n\ndef reference(x, bias, gain: float, **named):\n"
                        "    # the gain\n    return scale(gain=gain) * x[::named['stride']].gain + bias\n";
    }

    void completesElementsAndAttributes() {
        QCOMPARE(offered("layer.xml", "<Sc|\n<Preset", "<Preset", 1), R"(Scratch name="|" dim=""/>)");
        QCOMPARE(offered("layer.xml", "<|Define"), "Define Launch");
        QCOMPARE(offered("layer.xml", "<Option m| name", "<Option name"), "");
        QCOMPARE(offered("layer.xml", "<Option s| name", "<Option name"), R"(step="|" scale="|")");
        QCOMPARE(offered("layer.xml", "<Preset name=\"Off\" g|/>", "<Preset name=\"Off\" gain=\"0\"/>"), "gain=\"|\"");
        QCOMPARE(offered("layer.xml", "</|", "</Kernel>"), "Kernel>");
        QCOMPARE(offered("layer.xml", "<!-- <In| --><Input", "<Input"), "");
    }

    void completesValues() {
        QCOMPARE(offered("layer.xml", "<Option type=\"c|\" name", "<Option name"), "choice color");
        QCOMPARE(offered("layer.xml", "f32,b|", "f32,f16"), "bf16 bool");
        QCOMPARE(offered("layer.xml", "source=\"k|.cl"), "k.cl");
        QCOMPARE(offered("layer.xml", "in.c, ro|", "in.c, rows"), "rows round_up(|)");
        QCOMPARE(offered("layer.xml", "max(1, in[0].s|)", "in.w", 2), "shape size");
        QCOMPARE(offered("layer.xml", "weights.|bias"), "bias");
        QCOMPARE(offered("layer.xml", "out.size, ga|)", "out.size, @gain)"), "@gain");
        QCOMPARE(offered("layer.xml", "call=\"r|un("), "run");
        QCOMPARE(assist::complete(caretAt("layer.xml", "in.w|")).items.at(0).detail, "8");
    }

    void completesInAKernel() {
        QCOMPARE(offered("k.cl", "get_gr|", "get_global_id"), "get_group_id");
        QCOMPARE(offered("k.cl", "BIAS_OFM_N|", "STEP"), "BIAS_OFM_NUM");
        QCOMPARE(offered("k.cl", "ST|", "STEP", 1), "STEP");
        QCOMPARE(offered("k.cl", "+ li|", "+ lift", 1), "lift");
        QCOMPARE(offered("k.cl", "threadI|", "STEP"), "");
        QCOMPARE(offered("k.cl", "// ga|in"), "");
    }

    void completesAnOpenVinoFile() {
        texts["layer.xml"] = R"(<CustomLayer name="Gain" type="SimpleGPU" version="1">
  <Kernel entry="run"><Source filename="k.cl"/><Define name="slope" type="float" default="0.5"/></Kernel>
  <Buffers><Tensor arg-index="0" type="input" port-index="0" format="BFYX"/>
    <Tensor arg-index="1" type="output" port-index="0"/></Buffers>
  <WorkSizes global="X*Y"/>
</CustomLayer>)";
        texts["k.cl"] = "kernel void run(global INPUT0_TYPE* in, global float* out) { *out = slope; }";
        QCOMPARE(offered("layer.xml", "<W|orkSizes"), "WorkSizes");
        QCOMPARE(offered("layer.xml", "<Tensor p|ort", "<Tensor arg-index=\"0\" type=\"input\" port-index=\"0\"", 1),
                 "port-index=\"|\"");
        QCOMPARE(offered("layer.xml", "X*|Y", {}, 9), "B F Y X");
        QCOMPARE(offered("layer.xml", "format=\"BY|\"", "format=\"BFYX\"", 1), "BYXF");
        QCOMPARE(offered("k.cl", "OUTPUT0_PI|", "slope", 1), "OUTPUT0_PITCHES");
        QCOMPARE(apply(assist::rename(caretAt("k.cl", "slo|pe"), "leak")), "");
        QVERIFY(holds("layer.xml", "name=\"leak\"") && holds("k.cl", "= leak;"));
    }

    void hoverGivesValuesAndTheManual() {
        QCOMPARE(hover("layer.xml", "in.|h"), "in.h = 6 = H | Axis 0, 1, 2, 3; or 1 if it has no such axis");
        QVERIFY(hover("layer.xml", "ceil|_div")
                    .starts_with("ceil_div(in.h, stride) = 3 = ceil_div(H, 2) | ceil_div(a, b): The"));
        QVERIFY(hover("layer.xml", "@ga|in").ends_with("Brightness, from 0 to 4."));
        QCOMPARE(hover("layer.xml", "loc|al="), "local | The work-items of one group");
        QVERIFY(hover("layer.xml", "<Wei|ghts").starts_with("<Weights> | A read-only tensor"));
        QVERIFY(hover("k.cl", "% ST|EP").starts_with("#define STEP 2 |"));
        QVERIFY(hover("k.cl", "BIAS_T|YPE").starts_with("#define BIAS_TYPE float | The type in memory"));
        QVERIFY(hover("k.cl", "i < |n").starts_with("out.size = 72"));
        QVERIFY(hover("k.cl", "get_gl|obal_id").starts_with("get_global_id(axis) | This work-item"));
    }

    void findsDefinitionsAcrossFiles() {
        QCOMPARE(definition("layer.xml", "in.c, ro|ws"), "layer.xml:7 rows");
        QCOMPARE(definition("layer.xml", "|@gain"), "layer.xml:4 gain");
        QCOMPARE(definition("layer.xml", "r|un("), "k.cl:2 run");
        QCOMPARE(definition("layer.xml", "k.c|l"), "k.cl:1 ");
        QCOMPARE(definition("k.cl", "% S|TEP"), "layer.xml:11 STEP");
        QCOMPARE(definition("k.cl", "BIAS_LO|AD"), "layer.xml:8 bias");
        QCOMPARE(definition("k.cl", "INPUT0_LO|AD"), "layer.xml:2 Input");
        QCOMPARE(definition("k.cl", "half_of(ga|in *"), "k.cl:3 gain");
        QCOMPARE(definition("k.cl", "int |n,"), "layer.xml:12 out.size");
        QCOMPARE(definition("r.py", "+ bi|as"), "layer.xml:8 bias");
        QCOMPARE(definition("k.cl", "get_gl|obal_id"), "");
    }

    void renamesAnOptionFromAnywhere() {
        for (const auto& [file, place] :
             {std::pair("layer.xml", "@g|ain"), {"k.cl", "half_of(gain| *"}, {"r.py", "gain=g|ain"}}) {
            init();
            auto wanted = texts;
            wanted["layer.xml"] = replaced(texts["layer.xml"], "gain", "boost");
            wanted["k.cl"] = replaced(replaced(texts["k.cl"], "gain, local", "boost, local"), "(gain *", "(boost *");
            wanted["r.py"] = replaced(replaced(texts["r.py"], "gain: ", "boost: "), "=gain", "=boost");
            QCOMPARE(apply(assist::rename(caretAt(file, place), "boost")), "");
            for (const auto& [name, text] : wanted)
                QCOMPARE(texts[name], text);
        }
    }

    void renamesMacrosEntriesAndLocals() {
        QCOMPARE(apply(assist::rename(caretAt("k.cl", "BIAS_T|YPE"), "shift")), "");
        QVERIFY(holds("k.cl", "SHIFT_TYPE* shift") && holds("k.cl", "SHIFT_LOAD(shift,") && holds("r.py", "+ shift"));
        QCOMPARE(apply(assist::rename(caretAt("layer.xml", "\"st|ride\" value"), "hop")), "");
        QVERIFY(holds("layer.xml", "<Case hop=") && holds("r.py", "named['hop']"));
        QCOMPARE(apply(assist::rename(caretAt("layer.xml", "ST|EP"), "HOP")), "");
        QCOMPARE(apply(assist::rename(caretAt("k.cl", "void ru|n"), "go")), "");
        QVERIFY(holds("k.cl", "% HOP") && holds("layer.xml", "call=\"go("));
        QCOMPARE(apply(assist::rename(caretAt("k.cl", "return ga|in"), "x")), "");
        QVERIFY(holds("k.cl", "(float x) { return x *") && holds("k.cl", "float gain, local") &&
                holds("layer.xml", "@gain"));
        EXPECT_CLEAN(caretAt("layer.xml", "|<Layer").analysis.diagnostics);
    }

    void refusesARenameThatWouldBreak() {
        const auto before = texts;
        QCOMPARE(apply(assist::rename(caretAt("layer.xml", "\"ro|ws"), "stride")), "'stride' is in use already");
        QCOMPARE(apply(assist::rename(caretAt("layer.xml", "@ga|in"), "lift")), "'lift' is in use already");
        QVERIFY(!apply(assist::rename(caretAt("layer.xml", "\"ro|ws"), "in")).empty());
        QVERIFY(!apply(assist::rename(caretAt("k.cl", "+ li|ft"), "float")).empty());
        QVERIFY(!apply(assist::rename(caretAt("k.cl", "+ li|ft"), "2x")).empty());
        QVERIFY(!apply(assist::rename(caretAt("k.cl", "get_gl|obal_id"), "id")).empty());
        QVERIFY(texts == before);
    }

    void aSliderIsAnArgumentWhereItCanBe() {
        QCOMPARE(assist::suggestSliderName(caretAt("k.cl", "0.2|5f")).value(), "lift_amount");
        QCOMPARE(apply(assist::makeSlider(caretAt("k.cl", "0.2|5f"), "share")), "");
        QVERIFY(holds("k.cl", "float gain, float share, local") && holds("k.cl", "= share * BIAS"));
        QVERIFY(
            holds("layer.xml", "@gain, @share)") &&
            holds("layer.xml", "/>\n  <Option name=\"share\" type=\"float\" value=\"0.25\" min=\"0\" max=\"0.5\"/>\n"));
        QCOMPARE(apply(assist::makeSlider(caretAt("k.cl", "cells[4|]"), "room")), "");
        QCOMPARE(apply(assist::makeSlider(caretAt("k.cl", "* |0.5f"), "part")), "");
        QVERIFY(holds("k.cl", "cells[ROOM]") && holds("k.cl", "gain * PART;"));
        QVERIFY(holds("layer.xml", "<Define name=\"ROOM\" value=\"@room\"/>\n    <") &&
                holds("layer.xml", "\"int\" value=\"4\""));
        QCOMPARE(apply(assist::makeSlider(caretAt("k.cl", "id(0|)"), "gain")), "'gain' is in use already");
        QVERIFY(!assist::makeSlider(caretAt("k.cl", "+ li|ft"), "x"));
    }

    void sliderKeepsTheTypeOfEveryLiteral() {
        for (const auto& [literal, type, value, use] :
             std::vector<std::array<std::string, 4>>{{"2147483647", "int", "2147483647", "k"},
                                                     {"2147483648", "long", "2147483648", "k"},
                                                     {"2654435761u", "unsigned int", "2654435761", "k"},
                                                     {"4294967296U", "unsigned long", "4294967296", "k"},
                                                     {"0x7FFFFFFF", "int", "2147483647", "k"},
                                                     {"0x8000000F", "unsigned int", "2147483663", "k"},
                                                     {"0x100000000", "long", "4294967296", "k"},
                                                     {"0xE", "int", "14", "k"},
                                                     {"017", "int", "15", "k"},
                                                     {"037777777777", "unsigned int", "4294967295", "k"},
                                                     {"0b101u", "unsigned int", "5", "k"},
                                                     {"0", "int", "0", "k"},
                                                     {"7L", "long", "7", "k"},
                                                     {"7lu", "unsigned long", "7", "k"},
                                                     {"7ll", "long", "7", "((long long)k)"},
                                                     {"7ULL", "unsigned long", "7", "((unsigned long long)k)"},
                                                     {"9223372036854775807", "long", "9223372036854775807", "k"},
                                                     {"0xFFFFFFFFFFFFFFFFl", "long", "-1", "((unsigned long)k)"},
                                                     {"0.5", "float", "0.5", "(k * 1.0)"},
                                                     {"0.1", "long", "0.1", "(k * 0x1p-63)"},
                                                     {"1e-30", "long", "1e-30", "(k * 0x1p-59 * 0x1p-100)"},
                                                     {"1e300", "double", "1e+300", "k"},
                                                     {"1e3", "float", "1000", "(k * 1.0)"},
                                                     {"09.5F", "float", "9.5", "k"},
                                                     {"0x1.8p1f", "float", "3", "k"},
                                                     {"3.402823466e+38f", "float", "3.402823466e+38", "k"},
                                                     {"1.5h", "float", "1.5", "((half)k)"}}) {
            init();
            QCOMPARE(apply(assist::makeSlider(caretAt("k.cl", "|" + literal, "0.25f"), "k")), "");
            QVERIFY2(holds("k.cl", ", " + type + " k,") && holds("k.cl", "= " + use + " * BIAS"),
                     texts["k.cl"].c_str());
            QVERIFY2(holds("layer.xml", "value=\"" + value + "\" min"), texts["layer.xml"].c_str());
        }
    }

    void sliderMacroKeepsHalfAndOctalTypes() {
        for (const auto& [literal, use] : {std::pair("1.5h", "((half)K)"), {"017", "K"}, {"017u", "(K + 0U)"}}) {
            init();
            QCOMPARE(apply(assist::makeSlider(caretAt("k.cl", std::string("|") + literal, "0.5f"), "k")), "");
            QVERIFY2(holds("k.cl", formatText("gain * {};", use)), texts["k.cl"].c_str());
            QVERIFY(holds("layer.xml", literal[0] == '0' ? "value=\"15\"" : "value=\"1.5\""));
        }
    }

    void sliderRangeStaysWithinTheType() {
        for (const auto& [literal, max] : {std::pair("2654435761u", "4294967295"),
                                           {"2000000000", "2147483647"},
                                           {"6364136223846793005", "9223372036854775807"},
                                           {"60000.0h", "65504"}}) {
            init();
            QCOMPARE(apply(assist::makeSlider(caretAt("k.cl", std::string("|") + literal, "0.25f"), "k")), "");
            QVERIFY2(holds("layer.xml", formatText("max=\"{}\"", max)), texts["layer.xml"].c_str());
        }
    }

    void sliderRejectsLiteralsItCannotKeep() {
        for (const auto& [literal, cause] : {std::pair("|1.0L", "suffix 'l'"),
                                             {"|1f", "suffix 'f'"},
                                             {"|08", "malformed"},
                                             {"|1e39f", "out of range"},
                                             {"|0x10000000000000000", "out of range"},
                                             {"|1'000'000", "separators"},
                                             {"1'000'00|0", "separators"}})
            QVERIFY2(apply(assist::makeSlider(caretAt("k.cl", literal, "0.25f"), "k")).contains(cause), literal);
    }

    void renameFollowsPythonSyntax() {
        // Each $ is an occurrence of `gain` that must be renamed.
        for (const std::string body : {
                 R"(print(f"{$}", F'{$!r:>{$}.{$}f} gain {{gain}} {{{$}}}', "{gain}"))",
                 R"(print(f"{$=}", f"{ $ = :gain}", f"{x, $=}", f"{$!=1}", f"{scale(gain=$)}"))",
                 R"(print(f"{f'{$}'} {f"{x["gain"] + $}"} {x.gain} { {'gain': $}['gain'] }"))",
                 R"(print(rf"\{$}\N{$}", f"\N{gain} \\{$} \"{$}", Rb"{gain}", f"{$:#x}", $))",
                 "s = f\"\"\"it's \"gain\"\n{\n$ # gain\n}\n\"\"\" + '''\ngain'''\n    return $",
                 "s = 'a\\'gain' # it's gain\n    return (x +\n$) + \\\n$ + x . gain + gain\u00e9",
                 "def inner(y, gain=$):\n        return gain\n    return inner(x, gain=$) + $",
                 "f = lambda gain=$: gain, $\n    return sorted(x, key=lambda v: v * $)",
                 "return reference(x, bias, $=$ - 1) if $ else '{$}'.format(**locals())",
             }) {
            const std::string file = "def reference(x, bias, $=10**-3):\n    " + body + "\n\ngain = f'{gain}'\n";
            init();
            texts["r.py"] = replaced(file, "$", "gain");
            QCOMPARE(apply(assist::rename(caretAt("layer.xml", "@ga|in"), "boost")), "");
            QCOMPARE(texts["r.py"], replaced(file, "$", "boost"));
        }
    }

    void renameFollowsKeywordDictionary() {
        const std::string file = R"(TABLE = {"gain": 1}
def helper(x, $, **rest):
    return x * $
def reference(x, **named):
    options = dict(named)
    print(f"{named['$']}", named.get("$", 0), "$" not in named, options.pop('$'), TABLE["gain"])
    print("{$:.1f} {{gain}}".format(**named), "%($)s" % named, "{gain}".format(gain=1))
    return helper(x, **named)
)";
        texts["r.py"] = replaced(file, "$", "gain");
        QCOMPARE(apply(assist::rename(caretAt("layer.xml", "@ga|in"), "boost")), "");
        QCOMPARE(texts["r.py"], replaced(file, "$", "boost"));
    }

    void renameDistinguishesNamesFromFormatSyntax() {
        texts["r.py"] = "def reference(x, gain):\n    # no boost\n    return f'{gain!r:f} {round(x)}'\n";
        QCOMPARE(apply(assist::rename(caretAt("r.py", "{ga|in"), "round")), "'round' is in use already");
        for (const auto& [caret, name] : {std::pair("{ga|in", "r"), {"{|r!", "f"}, {"{|f!", "boost"}})
            QCOMPARE(apply(assist::rename(caretAt("r.py", caret), name)), "");
        QVERIFY(holds("r.py", "(x, boost)") && holds("r.py", "return f'{boost!r:f} {round(x)}'"));
    }

    void pythonReferencesAcceptArbitraryText() {
        const std::vector<std::string> pieces{"f'", "f\"", "\"\"\"",  "'",    "{",    "}",     "(",    ")",
                                              ":",  "!",   "\\",      "\n",   " ",    "#",     "gain", ",",
                                              "=",  "**",  "lambda ", "def ", "\\N{", "named", "%",    ".format("};
        std::mt19937 random(1);
        for (int round = 0; round < 2000; ++round) {
            std::string text = round % 2 == 0 ? "def reference(gain):" : "def reference(**named):";
            for (int count = 0; count < 30; ++count)
                text += pieces[random() % pieces.size()];
            for (const Span span : assist::findPythonReferences(Source("r.py", text), "gain", 0))
                QCOMPARE(text.substr(span.begin, span.size()), "gain");
        }
    }

    void commentsComeAndGo() {
        for (const auto& [name, text, commented] :
             {std::tuple("a.cl", "  a;\r\n\r\n    b;\r\n", "  // a;\r\n\r\n  //   b;\r\n"),
              {"a.py", "a\n", "# a\n"},
              {"a.xml", " <A/>\n <B/>", " <!-- <A/> -->\n <!-- <B/> -->"}}) {
            const auto toggled = [&, name = name](const std::string& now) {
                return withEdits(now, assist::toggleComment(Source(name, now), {0, now.size()},
                                                            std::string_view(name).ends_with("xml")));
            };
            QCOMPARE(toggled(text), commented);
            QCOMPARE(toggled(commented), text);
        }
    }

    void bearsEveryCaretInHalfTypedText() {
        for (const std::string name : {"layer.xml", "k.cl", "r.py"}) {
            for (size_t cut = 0; cut < texts[name].size(); cut += 7) {
                const assist::Caret caret = caretAt(name, texts[name].substr(0, cut) + "|", texts[name]);
                const Span span = assist::complete(caret).span;
                QVERIFY(span.begin <= span.end && span.end == cut);
                assist::hoverAt(caret);
                for (const auto& edits : {assist::rename(caret, "fresh"), assist::makeSlider(caret, "fresh")}) {
                    for (const assist::FileEdits& file : edits.value_or(std::vector<assist::FileEdits>()))
                        QVERIFY(std::ranges::all_of(
                            file.edits, [&](const TextEdit& e) { return e.span.end <= file.source->text().size(); }));
                }
            }
        }
    }
};

const Registered<AssistTest> theAssistTest;

} // namespace ls::testing

#if __has_include("assist_test.moc")
#include "assist_test.moc"
#endif
