#include "viewer/document.hpp"

#include <fmt/format.h>

#include "io/files.hpp"
#include "motes/limits.hpp"

namespace motes {

namespace fs = std::filesystem;

Document::Document(LoadedScene loaded, std::function<void(Scene&)> adjust)
    : draft(std::move(loaded.scene)), path_(std::move(loaded.path)), adjust_(std::move(adjust)), known_stamp_(stamp()) {
    if (adjust_) adjust_(draft);
    draft.validate();
    history_ = {draft};
    saved_ = draft;
}

void Document::go_to(std::size_t position) {
    position_ = position;
    edited_ = scene() != saved_;
    discard();
}

void Document::commit() {
    constexpr std::size_t longest_history = 200;
    try {
        draft.validate();
    } catch (const InputError&) {
        discard();
        throw;
    }
    history_.resize(position_ + (std::exchange(in_gesture_, true) && can_undo() ? 0 : 1));
    history_.push_back(draft);
    if (history_.size() > longest_history) history_.erase(history_.begin());
    go_to(history_.size() - 1);
}

void Document::undo() {
    end_gesture();
    if (can_undo()) go_to(position_ - 1);
}

void Document::redo() {
    end_gesture();
    if (can_redo()) go_to(position_ + 1);
}

std::string Document::question_before_saving(const fs::path& path) const {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return {};
    if (!fs::equivalent(path, path_, ignored)) return fmt::format("{} exists. Replace it?", path.string());
    if (stamp() != known_stamp_) return fmt::format("{} has changed on disk. Replace it?", path.string());
    if (written_here_ || read_file(path, limits::scene_file_bytes).find('#') == std::string::npos) return {};
    return fmt::format("Saving will drop the comments in {}. Replace it?", path.string());
}

void Document::save(const fs::path& path, const View& view) {
    Scene with_view = scene();
    with_view.view = view;
    save_scene(with_view, path);
    path_ = path;
    adjust_ = {};  // its changes are in the file now
    saved_ = scene();
    edited_ = false;
    written_here_ = true;
    last_seen_stamp_ = known_stamp_ = stamp();
}

auto Document::stamp() const -> std::optional<Stamp> {
    std::error_code error;
    const Stamp now{fs::last_write_time(path_, error), fs::file_size(path_, error)};
    return error ? std::nullopt : std::optional(now);
}

bool Document::file_has_changed() {
    const std::optional<Stamp> before = std::exchange(last_seen_stamp_, stamp());
    if (!before || before != last_seen_stamp_ || before == known_stamp_ || before == reported_stamp_) return false;
    reported_stamp_ = before;
    return true;
}

Document Document::reloaded() const { return {load_scene(path_), adjust_}; }

}  // namespace motes
