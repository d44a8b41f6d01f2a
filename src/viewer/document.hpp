#pragma once

#include "motes/scene_file.hpp"
#include "render/camera.hpp"

namespace motes {

/// What a save takes in besides the user's edits.
struct SaveExtras {
    std::optional<Camera> camera = {};
    bool options = false;
};

/// The scene being edited, with its history and its file.
class Document {
public:
    /// Tells one state of a file from another. Empty if there is no file.
    using Stamp = std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;
    static Stamp stamp_of(const std::filesystem::path& path);

    /// `options` changes the scene that is shown and run, but not the one that is saved.
    Document(const LoadedScene& loaded, std::function<void(Scene&)> options);
    /// For a file that may have changed since it was read, when it had `stamp`.
    Document(const LoadedScene& loaded, std::function<void(Scene&)> options, Stamp stamp);

    /// Widgets change this in place; commit() or discard() follows.
    Scene draft;
    const Scene& scene() const { return history_[position_].shown; }
    /// The file's scene with the user's edits: what a save writes.
    const Scene& own_scene() const { return history_[position_].own; }
    const std::function<void(Scene&)>& options() const { return options_; }
    const std::filesystem::path& path() const { return path_; }

    /// Throws InputError, and discards the draft, if it is not valid. Commits up to end_gesture() are undone as one.
    void commit();
    /// Takes in a change that the user's program made to the run. It is not undone or asked about, as an edit is.
    void follow(const Scene& before, const Scene& after);
    void discard() { draft = scene(); }
    void end_gesture() { in_gesture_ = false; }
    bool can_undo() const { return position_ > 0; }
    bool can_redo() const { return position_ + 1 < history_.size(); }
    void undo();
    void redo();
    bool has_unsaved_edits() const { return edited_; }

    /// What saving there would destroy, as a question; or nothing.
    std::string question_before_saving(const std::filesystem::path& path) const;
    /// Throws InputError unless the path ends in .toml, and is not the checkpoint that the scene came from.
    void save(const std::filesystem::path& path, const SaveExtras& extras = {});

    /// True once for each change of the file on disk, when it has stopped changing.
    bool file_has_changed();

private:
    struct Version {
        Scene shown;
        Scene own;
    };
    void add(Version version, std::size_t after);
    bool is_own_checkpoint(const std::filesystem::path& path) const;
    void go_to(std::size_t position);

    std::filesystem::path path_;
    bool path_is_checkpoint_;
    std::function<void(Scene&)> options_;
    std::vector<Version> history_;
    std::size_t position_ = 0;
    Scene saved_;
    bool edited_ = false;
    bool in_gesture_ = false;
    Stamp known_stamp_;
    Stamp last_seen_stamp_;
    Stamp reported_stamp_;
    bool written_here_ = false;  ///< The file on disk is what save() wrote.
};

}  // namespace motes
