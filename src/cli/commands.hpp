#pragma once

#include "cli/options.hpp"
#include "io/files.hpp"
#include "platform/pace.hpp"

/// The sub-commands, and what they share. They print results; errors are thrown to main().
namespace motes::cli {

void view(const Options& options);
void run(const Options& options);
void render(const Options& options);
void compare(const Options& options);
void check(const Options& options);
void list(const Options& options);

/// Throws InputError if it is a checkpoint, and the options ask for what its run cannot do.
void check_resumable(const Options& options, const LoadedScene& loaded);
/// The scene with its overrides. Notes about it go to standard error.
LoadedScene open_scene(const Options& options);
/// The files that no output may replace: the scene's, and those that it names.
Paths inputs_of(const Options& options, const Scene& scene);
/// On standard error.
void note(const std::string& text);
/// On standard error, for the first few systems whose step is past the stable one.
void note_unstable_steps(const Simulation& simulation);
void print_stats(const Simulation& simulation, double seconds);

/// Shows the share done and the time left, if standard error is a terminal and the run is long.
class Progress {
public:
    Progress() = default;
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { clear(); }

    void show(double share);
    void clear();

private:
    Stopwatch stopwatch_;
    double next_update_ = 1;
    bool showing_ = false;
};

}  // namespace motes::cli
