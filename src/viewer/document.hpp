#pragma once

#include "motes/scene_file.hpp"

namespace motes {

/// The scene being edited, with its history and its file.
class Document {
public:
    /// `adjust` is applied now and to every later reading of the file.
    Document(LoadedScene loaded, std::function<void(Scene&)> adjust);

    /// Widgets change this in place; commit() or discard() follows.
    Scene draft;
    const Scene& scene() const { return history_[position_]; }
    const std::filesystem::path& path() const { return path_; }

    /// Throws InputError, and discards the draft, if it is not valid. Commits up to end_gesture() are undone as one.
    void commit();
    void discard() { draft = scene(); }
    void end_gesture() { in_gesture_ = false; }
    bool can_undo() const { return position_ > 0; }
    bool can_redo() const { return position_ + 1 < history_.size(); }
    void undo();
    void redo();
    bool has_unsaved_edits() const { return edited_; }

    /// What saving there would destroy, as a question; or nothing.
    std::string question_before_saving(const std::filesystem::path& path) const;
    void save(const std::filesystem::path& path, const View& view);

    /// True once for each change of the file on disk, when it has stopped changing.
    bool file_has_changed();
    /// Throws InputError.
    Document reloaded() const;

private:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    std::optional<Stamp> stamp() const;
    void go_to(std::size_t position);

    std::filesystem::path path_;
    std::function<void(Scene&)> adjust_;
    std::vector<Scene> history_;
    std::size_t position_ = 0;
    Scene saved_;
    bool edited_ = false;
    bool in_gesture_ = false;
    std::optional<Stamp> known_stamp_;
    std::optional<Stamp> last_seen_stamp_;
    std::optional<Stamp> reported_stamp_;
    bool written_here_ = false;  ///< The file on disk is what save() wrote.
};

}  // namespace motes
