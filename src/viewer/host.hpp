#pragma once

#include "analysis/monitor.hpp"
#include "gpu/gpu_backend.hpp"
#include "platform/pace.hpp"
#include "render/frame.hpp"
#include "render/framing.hpp"

namespace motes {

/// A place in the picture.
struct Probe {
    Camera camera;
    glm::dvec2 size;
    glm::dvec2 pixel;
    std::size_t first_system = 0;
    std::size_t end_system = std::numeric_limits<std::size_t>::max();
};

/// The particle drawn nearest to the probe, if one is near.
std::optional<std::pair<Pick, Particle>> pick_particle(const Simulation& simulation, const Probe& probe);

/// Makes a run of the scene that goes on from some earlier one.
using Resume = std::function<Simulation(const Scene&, SimulationOptions)>;

/// What the interface asks of the simulation, all at once.
struct Request {
    std::optional<Scene> restart;
    Resume resume;  ///< With `restart`; if empty, that starts at time 0.
    std::vector<Command> commands;
    std::optional<std::int64_t> goal;  ///< A step to reach exactly, however many requests it takes.
    std::int64_t steps = 0;            ///< Of play; those that do not fit in a frame's time are dropped.
    std::optional<Probe> probe;
    bool wants_bounds = false;
    std::string checkpoint;  ///< The start of the name of one to save.

    View view = View();
    std::size_t runners = 1;
    std::optional<Pick> pick;
    bool plots = false;
    int phase_axis = 0;
    bool idle = false;     ///< Nothing is playing, so the reference may take all the time.
    bool editing = false;  ///< More edits are likely to follow, so stable steps are not worth estimating.
    bool wants_hash = false;
};

struct SystemStatus {
    std::string backend;  ///< Where it runs, and why.
    std::size_t substeps = 1;
    Texts worked_out;
    Outlook outlook;  ///< That it was worked out for.
    double stable_step = forever;
    Texts notes;
};

struct Halt {
    Failure failure;
    std::string explanation;
    double stable_step;
};

/// What comes back from a request.
struct Reply {
    Frame frame;
    std::int64_t step = 0;
    std::int64_t earliest = 0;
    std::int64_t end = 0;
    bool went_further = false;  ///< It took steps that were no replay.
    std::size_t particles = 0;
    std::uint64_t hash = 0;
    bool slowed = false;
    double stepping_seconds = 0;  ///< In all so far.
    std::vector<SystemStatus> systems;
    bool estimates_are_stale = false;
    std::vector<Halt> halts;
    std::vector<Plot> plots;
    bool reference_is_behind = false;
    std::optional<Particle> picked;
    std::optional<std::optional<std::pair<Pick, Particle>>> probed;
    std::optional<Bounds> bounds;
    std::filesystem::path checkpoint;  ///< That it saved.
    std::string error;
    bool edit_refused = false;
    std::exception_ptr restart_error;  ///< Behind `error`, if it is that the scene could not start.
};

/// A simulation with all that watches it. It carries out one request at a time, on any one thread.
class Host {
public:
    /// Throws as Simulation does.
    Host(const Scene& scene, int threads, std::shared_ptr<GpuBackend> backend);

    void perform(const Request& request, Reply& reply);
    /// Whether the request may make OpenGL calls.
    bool needs_context(const Request& request) const;
    const Simulation& simulation() const { return timeline_.simulation(); }
    std::int64_t end() const { return timeline_.end(); }
    /// Between requests: lets `work` do anything to the simulation, or put another in its place.
    void lend(const std::function<void(Simulation&)>& work);
    /// From any thread: cuts short the request in hand. Only destruction may follow.
    void abandon() { abandoned_ = true; }
    const std::atomic<bool>& abandoned() const { return abandoned_; }
    double stepping_seconds() const { return stepping_seconds_; }

private:
    SimulationOptions options_for(const Scene& scene) const;
    void note_gpu_use();
    void change(const Request& request, Reply& reply);
    void advance(const Request& request, Reply& reply);
    void watch(const Request& request, Reply& reply);
    void estimate_stable_steps();
    void describe(const Request& request, Reply& reply);

    std::atomic<bool> abandoned_ = false;
    std::shared_ptr<GpuBackend> backend_;
    int threads_;
    Timeline timeline_;
    Trails trails_;
    std::optional<Monitor> monitor_;
    Pace pace_{0.02};
    Stopwatch since_last_watch_;
    double plot_allowance_ = 0;  ///< Seconds that the plots may still spend.
    double stepping_seconds_ = 0;
    bool has_used_gpu_ = false;
    std::shared_ptr<const Scene> described_;
    std::shared_ptr<const Scene> estimated_;  ///< The scene that the stable steps are of.
    std::vector<SystemStatus> statuses_;
    std::vector<Halt> halts_;
};

}  // namespace motes
