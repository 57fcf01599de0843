#include "core/assist/manual.h"

#include "core/text/embedded.h"
#include "core/text/format.h"
#include "core/text/strings.h"

#include <QRegularExpression>

#include <algorithm>
#include <mutex>

namespace ls::assist {
namespace {

struct ManualPage {
    std::vector<Term> terms;
    std::vector<std::pair<std::string, std::string>> paragraphs; ///< Each with its section, as written.
};

std::string withoutMarkup(std::string_view markdown) {
    static const QRegularExpression link(R"(\[([^\]`]+|`[^`]+`)\]\([^)]*\))"), marks("`|\\*\\*| ƒ");
    return QString::fromUtf8(markdown.data(), std::ssize(markdown))
        .replace(link, "\\1")
        .remove(marks)
        .trimmed()
        .toStdString();
}

void addTerms(ManualPage& page, std::string_view text, Term term) {
    const auto pieces = splitList(text, '`');
    for (size_t index = 1; index < pieces.size(); index += 2) {
        term.form = pieces[index];
        term.name = replaced(replaced(term.form.substr(0, term.form.find_first_of("( =[")), "<", ""), ">", "");
        page.terms.push_back(term);
    }
}

/// The terms stand in the first cell. The second may hold that one's members or attributes.
void addRow(ManualPage& page, const std::vector<std::string_view>& header, const std::vector<std::string_view>& cells,
            const std::string& section) {
    const size_t own = header.size() > 2 && (header[1] == "Member" || header[1] == "Attributes") ? 1 : 0;
    std::vector<std::string> parts;
    for (size_t index = own + 1; index < std::min(cells.size(), header.size()); ++index) {
        if (!cells[index].empty())
            parts.push_back((index > own + 1 ? std::string(header[index]) + ": " : "") + withoutMarkup(cells[index]));
    }
    for (size_t index = 0; index <= own && index < cells.size(); ++index)
        addTerms(page, cells[index],
                 {{}, {}, joinItems(parts, ". "), index > 0 ? withoutMarkup(cells[0]) : section, true});
}

void addParagraph(ManualPage& page, const std::string& text, const std::string& section) {
    page.paragraphs.emplace_back(section, text);
    for (const std::string_view sentence : splitList(page.paragraphs.back().second = replaced(text, ". ", ".\n"), '\n'))
        addTerms(page, sentence, {{}, {}, withoutMarkup(sentence), section});
}

ManualPage readPage(std::string_view markdown) {
    ManualPage page;
    std::string section, paragraph;
    std::vector<std::string_view> header;
    bool isInCode = false;
    const std::string text = formatText("{}\n\n#", markdown);
    for (const std::string_view line : splitList(text, '\n')) {
        isInCode = isInCode != line.starts_with("```");
        if (!isInCode && !line.empty() && line.find_first_of("#|") != 0 && !line.starts_with("```")) {
            paragraph.append(paragraph.empty() ? "" : " ").append(line);
            continue;
        }
        if (!paragraph.empty())
            addParagraph(page, std::exchange(paragraph, {}), section);
        if (!isInCode && line.starts_with('#'))
            section = trimmed(line.substr(std::min(line.find(' '), line.size())));
        if (isInCode || !line.starts_with('|'))
            header.clear();
        else if (header.empty())
            header = splitList(line.substr(1), '|');
        else
            addRow(page, header, splitList(line.substr(1), '|'), section);
    }
    return page;
}

const ManualPage& pageNamed(const std::string& name) {
    static std::mutex mutex;
    static std::map<std::string, ManualPage> pages;
    const std::scoped_lock lock(mutex);
    return pages.contains(name) ? pages[name] : pages[name] = readPage(embeddedKernel(name));
}

bool hasWord(const std::string& heading, std::string_view word) {
    return std::ranges::count(splitWords(replaced(withoutMarkup(heading), ",", "")), word) > 0;
}

} // namespace

const std::vector<Term>& termsOf(const std::string& page) {
    return pageNamed(page).terms;
}

Term lookUp(const std::string& page, std::string_view name, std::string_view section) {
    const Term* best = nullptr;
    const auto rank = [&](const Term& term) { return std::pair(hasWord(term.section, section), term.isInTable); };
    for (const Term& term : termsOf(page)) {
        if (term.name == name && (!best || rank(term) > rank(*best)))
            best = &term;
    }
    return best ? *best : Term();
}

std::string introductionTo(const std::string& page, std::string_view element) {
    const std::string tag = formatText("`<{}>`", element);
    std::string_view found;
    // Where a section covers several elements, the paragraph that begins with this one.
    for (const auto& [section, text] : pageNamed(page).paragraphs) {
        if (hasWord(section, element) && (found.empty() || text.find(tag) < 4))
            found = text;
    }
    if (found.empty())
        return lookUp(page, element).meaning;
    return singleSpaced(withoutMarkup(found.substr(0, found.find('\n', found.find('\n') + 1))));
}

} // namespace ls::assist
