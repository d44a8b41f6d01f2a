#include "viewer/document.hpp"

#include <fmt/format.h>

#include "io/files.hpp"
#include "motes/limits.hpp"
#include "viewer/carry.hpp"

namespace motes {

namespace fs = std::filesystem;

auto Document::stamp_of(const fs::path& path) -> Stamp {
    std::error_code error;
    const Stamp now({fs::last_write_time(path, error), fs::file_size(path, error)});
    return error ? std::nullopt : now;
}

Document::Document(const LoadedScene& loaded, std::function<void(Scene&)> options)
    : Document(loaded, std::move(options), stamp_of(loaded.path)) {}

Document::Document(const LoadedScene& loaded, std::function<void(Scene&)> options, Stamp stamp)
    : draft(loaded.scene),
      path_(loaded.path),
      path_is_checkpoint_(loaded.run.has_value()),
      options_(std::move(options)),
      saved_(loaded.scene),
      known_stamp_(std::move(stamp)) {
    if (options_) options_(draft);
    draft.validate();
    history_ = {{draft, saved_}};
}

void Document::go_to(std::size_t position) {
    position_ = position;
    edited_ = own_scene() != saved_;
    discard();
}

void Document::add(Version version, std::size_t after) {
    constexpr std::size_t longest_history = 200;
    history_.resize(after + 1);
    history_.push_back(std::move(version));
    if (history_.size() > longest_history) history_.erase(history_.begin());
    go_to(history_.size() - 1);
}

void Document::commit() {
    const std::size_t base = in_gesture_ && can_undo() ? position_ - 1 : position_;
    Version next{draft, history_[base].own};
    try {
        draft.validate();
        carry_changes(history_[base].shown, draft, next.own);
    } catch (const InputError&) {
        discard();
        throw;
    }
    in_gesture_ = true;
    add(std::move(next), base);
}

void Document::follow(const Scene& before, const Scene& after) {
    for (Scene* version : {&history_[position_].shown, &history_[position_].own, &saved_})
        carry_changes(before, after, *version);
    go_to(position_);
}

void Document::undo() {
    end_gesture();
    if (can_undo()) go_to(position_ - 1);
}

void Document::redo() {
    end_gesture();
    if (can_redo()) go_to(position_ + 1);
}

bool Document::is_own_checkpoint(const fs::path& path) const {
    std::error_code ignored;
    return path_is_checkpoint_ && fs::equivalent(path, path_, ignored);
}

std::string Document::question_before_saving(const fs::path& path) const {
    std::error_code ignored;
    if (extension_of(path) != ".toml" || is_own_checkpoint(path)) return {};  // save() refuses it
    if (!fs::exists(fs::symlink_status(path, ignored))) return {};
    if (!fs::equivalent(path, path_, ignored)) return fmt::format("{} exists. Replace it?", path.string());
    if (stamp_of(path_) != known_stamp_) return fmt::format("{} has changed on disk. Replace it?", path.string());
    if (written_here_ || read_file(path, limits::scene_file_bytes).find('#') == std::string::npos) return {};
    return fmt::format("Saving will drop the comments in {}. Replace it?", path.string());
}

void Document::save(const fs::path& path, const SaveExtras& extras) {
    if (is_own_checkpoint(path))
        throw InputError(fmt::format("{} is the checkpoint; save its scene as a new .toml file", path.string()));
    Version next{scene(), extras.options ? scene() : own_scene()};
    if (extras.camera) {
        extras.camera->store(next.shown.view);
        extras.camera->store(next.own.view);
    }
    next.own.validate();  // an edit may fit only together with an option
    save_scene(next.own, path);
    path_ = path;
    path_is_checkpoint_ = false;
    if (extras.options) options_ = {};
    saved_ = next.own;
    end_gesture();
    if (next.own != own_scene()) add(std::move(next), position_);
    edited_ = false;
    written_here_ = true;
    last_seen_stamp_ = known_stamp_ = stamp_of(path_);
}

bool Document::file_has_changed() {
    const Stamp before = std::exchange(last_seen_stamp_, stamp_of(path_));
    if (!before || before != last_seen_stamp_ || before == known_stamp_ || before == reported_stamp_) return false;
    reported_stamp_ = before;
    return true;
}

}  // namespace motes
