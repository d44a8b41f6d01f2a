#include "viewer/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "io/files.hpp"
#include "platform/embedded.hpp"

namespace motes {
namespace {

/// Pairs of first and last: Latin, Greek, Cyrillic and punctuation.
constexpr std::array<ImWchar, 8> always_loaded{0x20, 0x17f, 0x370, 0x45f, 0x200b, 0x200b, 0x2010, 0x2026};
/// More might not fit in one texture.
constexpr std::size_t most_letters = 2000;

std::set<ImWchar> added_letters;

bool is_always_loaded(unsigned letter) {
    for (std::size_t i = 0; i < always_loaded.size(); i += 2) {
        if (letter >= always_loaded.at(i) && letter <= always_loaded.at(i + 1)) return true;
    }
    return false;
}

/// A file, and the index of a face in it.
using Face = std::pair<std::string, int>;

/// The system's preferred font for a letter, of those that ImGui can read: plain outlines in an uncompressed file.
std::optional<Face> system_face(ImWchar letter) {
    static const auto fonts = [] {
        const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wish(
            FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")), FcPatternDestroy);
        FcConfigSubstitute(nullptr, wish.get(), FcMatchPattern);
        FcDefaultSubstitute(wish.get());
        FcResult result{};
        return std::unique_ptr<FcFontSet, void (*)(FcFontSet*)>(
            FcFontSort(nullptr, wish.get(), FcFalse, nullptr, &result), FcFontSetDestroy);
    }();
    for (int i = 0; fonts && i < fonts->nfont; ++i) {
        const FcPattern* font = fonts->fonts[i];
        const auto is = [&](const char* property) {
            FcBool value = FcFalse;
            FcPatternGetBool(font, property, 0, &value);
            return value != FcFalse;
        };
        FcCharSet* letters = nullptr;
        FcChar8* file = nullptr;
        int index = 0;
        FcPatternGetCharSet(font, FC_CHARSET, 0, &letters);
        FcPatternGetString(font, FC_FILE, 0, &file);
        FcPatternGetInteger(font, FC_INDEX, 0, &index);
        if (file == nullptr || FcCharSetHasChar(letters, letter) == FcFalse) continue;
        const std::string path = reinterpret_cast<const char*>(file);
        const bool varies = is(FC_VARIABLE) || index > 0xffff;
        const std::string extension = extension_of(path);
        if (is(FC_OUTLINE) && !is(FC_COLOR) && !is(FC_SYMBOL) && !varies &&
            (extension == ".ttf" || extension == ".ttc" || extension == ".otf"))
            return Face{path, index};
    }
    return {};
}

/// ImGui points into these lists for as long as it has the fonts, so each is kept.
const ImWchar* ranges_of(std::vector<ImWchar> pairs) {
    static std::set<std::vector<ImWchar>> kept;
    pairs.push_back(0);
    return kept.insert(std::move(pairs)).first->data();
}

}  // namespace

void load_letters_of(std::string_view text) {
    for (std::size_t at = 0; at < text.size() && added_letters.size() < most_letters;) {
        unsigned letter = 0;
        at += std::max(ImTextCharFromUtf8(&letter, &text[at], text.data() + text.size()), 1);
        if (letter > 0x7f && !is_always_loaded(letter)) added_letters.insert(static_cast<ImWchar>(letter));
    }
}

std::string literal(std::string_view text) {
    load_letters_of(text);
    std::string shown;
    for (const char byte : text) {
        shown += byte;
        if (byte == '#') shown += "\u200b";  // a space of no width
    }
    return shown;
}

std::size_t letters_in_use() { return added_letters.size(); }

void load_fonts(float scale) {
    std::vector<ImWchar> all(always_loaded.begin(), always_loaded.end());
    std::map<Face, std::vector<ImWchar>> borrowed;
    for (const ImWchar letter : added_letters) {
        all.insert(all.end(), 2, letter);
        if (const auto face = system_face(letter)) borrowed[*face].insert(borrowed[*face].end(), 2, letter);
    }
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    const std::string_view roboto = embedded_fonts().begin()->second;
    for (const float size : {std::round(16 * scale), std::round(22 * scale)}) {
        ImFontConfig own;
        own.FontDataOwnedByAtlas = false;
        own.OversampleH = 2;
        atlas.AddFontFromMemoryTTF(const_cast<char*>(roboto.data()), static_cast<int>(roboto.size()), size, &own,
                                   ranges_of(all));
        // Of merged fonts, the first that has a letter draws it.
        for (const auto& [face, pairs] : borrowed) {
            ImFontConfig merged;
            merged.MergeMode = true;
            merged.OversampleH = 1;
            merged.FontNo = face.second;
            atlas.AddFontFromFileTTF(face.first.c_str(), size, &merged, ranges_of(pairs));
        }
    }
}

}  // namespace motes
