// Timings that the command line cannot give: motes_bench TASK SCENE [ARGUMENTS]. Prints one line of JSON.
#include <fmt/format.h>
#include <sys/resource.h>

#include <fstream>
#include <glm/geometric.hpp>
#include <map>
#include <optional>
#include <sstream>

#include "gl/headless.hpp"
#include "motes/checkpoint.hpp"
#include "motes/motes.hpp"
#include "render/renderer.hpp"
#include "viewer/host.hpp"

namespace motes {
namespace {

template <class Work>
double timed(const Work& work) {
    const Stopwatch stopwatch;
    work();
    return stopwatch.seconds();
}

void print(double seconds, const Simulation& simulation, const std::string& more = {}) {
    fmt::print("{{\"seconds\": {:.9f}, \"hash\": \"{:016x}\"{}}}\n", seconds, simulation.hash(), more);
}

double peak_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

/// Warm-up steps, then timed ones in frames of 16.
void steady(const Scene& scene, const Texts& arguments) {
    Simulation simulation(scene);
    simulation.step(std::stoi(arguments.at(0)));
    const double seconds = timed([&] {
        for (int step = 0; step < std::stoi(arguments.at(1)); step += 16) simulation.step(16);
    });
    print(seconds, simulation);
}

struct OwnSpring : LocalForceField<OwnSpring> {
    Vec3 acceleration(Vec3 position, Vec3 /*velocity*/, double mass, double /*time*/) const {
        return position * (-1 / mass);
    }
};

void own_force(const Scene& scene, const Texts& arguments) {
    Scene changed = scene;
    changed.systems[0].forces = {OwnSpring()};
    steady(changed, arguments);
}

/// With a fixed half step it is no tableau, and runs as written.
struct OwnRk4 : Integrator {
    std::optional<double> half_step;

    State step(State s, double t, double h, const Acceleration& a) const override {
        const double half = half_step.value_or(h / 2);
        const State k1 = slope(s, t, a);
        const State k2 = slope(s + half * k1, t + half, a);
        const State k3 = slope(s + half * k2, t + half, a);
        const State k4 = slope(s + h * k3, t + h, a);
        return s + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    }
};

/// "traced" or "as_written", and the steps.
void own_integrator(const Scene& scene, const Texts& arguments) {
    OwnRk4 own;
    if (arguments.at(0) == "as_written") own.half_step = scene.keys().dt / 2;
    Scene changed = scene;
    changed.systems[0].integrator = own;
    if ((changed.systems[0].integrator.method == Integrator::Method::as_written) != own.half_step.has_value())
        throw RunError("the integrator would not run " + arguments[0]);
    steady(changed, {"0", arguments.at(1)});
}

/// 100,000 particles in so many calls, and the step after them, in case that is where they cost.
void emit(const Scene& scene, const Texts& arguments) {
    const int calls = std::stoi(arguments.at(0));
    const NewParticles batch{.positions = std::vector(100'000 / calls, Vec3(1, 2, 3)), .velocities = {{0, 1, 0}}};
    Simulation simulation(scene);
    simulation.run_until(4);
    const double seconds = timed([&] {
        for (int call = 0; call < calls; ++call) simulation.emit(batch);
        simulation.step();
    });
    print(seconds, simulation);
}

/// Sixty steps, each after a move of gravity's "slider", of the "pointer", or of "nothing".
void drag(const Scene& scene, const Texts& arguments) {
    const std::string& moved = arguments.at(0);
    Simulation simulation(scene);
    simulation.step(std::stoi(arguments.at(1)));
    const double seconds = timed([&] {
        for (int frame = 1; frame <= 60; ++frame) {
            if (moved == "pointer") simulation.apply(command::MovePointer{{0.01 * frame, 0, 0}});
            if (moved == "slider") {
                const auto edited = std::make_shared<Scene>(simulation.scene());
                edited->systems[0].forces[0]->set("acceleration", Vec3(0, -9.81 + 0.001 * frame, 0));
                simulation.apply(command::Edit{edited});
            }
            simulation.step();
        }
    });
    print(seconds, simulation);
}

void checkpoint(const Scene& scene, const Texts& arguments) {
    const std::filesystem::path path = arguments.at(0);
    Simulation simulation(scene);
    simulation.run_until(4);
    const double saving = timed([&] { save_checkpoint(simulation, path); });
    const Stopwatch stopwatch;
    const Simulation opened = load_checkpoint(path);
    const double opening = stopwatch.seconds();
    if (opened.hash() != simulation.hash()) throw RunError("the checkpoint opened as another state");
    print(saving, opened, fmt::format(", \"opening\": {}, \"bytes\": {}", opening, std::filesystem::file_size(path)));
    std::filesystem::remove(path);
}

void memory(const Scene& scene, const Texts& /*arguments*/) {
    const double before = peak_bytes();
    Simulation simulation(scene);
    const double seconds = timed([&] { simulation.run_until(5); });
    print(seconds, simulation,
          fmt::format(", \"bytes\": {}", (peak_bytes() - before) / static_cast<double>(simulation.particle_count())));
}

/// Strain is the mean over the structural springs: at the end, and averaged over all frames.
void sheet(const Scene& scene, const Texts& arguments) {
    const std::size_t side = std::stoul(arguments.at(0));
    const std::size_t structural = 2 * side * (side - 1);
    Simulation simulation(scene);
    double seconds = 0;
    double strain = 0;
    double mean_strain = 0;
    for (int frame = 0; frame < 60; ++frame) {
        seconds += timed([&] { simulation.step(); });
        const ParticleView particles = simulation.particles();
        strain = 0;
        for (const Link& link : std::span(simulation.topology(0)->springs).first(structural)) {
            strain += std::abs(glm::distance(particles[link.first].position, particles[link.second].position) /
                                   link.rest_length -
                               1) /
                      static_cast<double>(structural);
        }
        mean_strain += strain / 60;
    }
    double height = 0;
    for (std::size_t i = 0; i < side * side; ++i) height += simulation.particles()[i].position.y;
    print(seconds, simulation,
          fmt::format(", \"strain\": {}, \"mean_strain\": {}, \"y\": {}", strain, mean_strain,
                      height / static_cast<double>(side * side)));
}

void race(const Scene& scene, const Texts& arguments) {
    Race race;
    std::istringstream names(arguments.at(0));
    for (std::string name; std::getline(names, name, ',');) race.integrators.push_back(name);
    steady(race.applied_to(scene), {"16", "1600"});
}

void seek(const Scene& scene, const Texts& /*arguments*/) {
    Timeline timeline(scene);
    timeline.step(timeline.simulation().steps_before(60));
    double slowest = 0;
    for (std::int64_t i = 1; i <= 60; ++i) {
        timeline.seek(0);
        slowest = std::max(slowest, timed([&] { timeline.seek(i * 2707 % timeline.end()); }));
    }
    print(slowest, timeline.simulation(), fmt::format(", \"megabytes\": {}", peak_bytes() / 1e6));
}

void export_once(const Scene& scene, const Texts& arguments) {
    const std::filesystem::path path = arguments.at(0);
    Simulation simulation(scene);
    simulation.run_until(3);
    simulation.particle_count();
    double seconds = forever;
    double plain = forever;
    std::string bytes;
    for (int i = 0; i < 3; ++i) {
        seconds = std::min(seconds, timed([&] {
                               const auto exporter = open_exporter(path);
                               exporter->add(simulation);
                               exporter->finish();
                           }));
        bytes.assign(std::filesystem::file_size(path), 'x');
        std::filesystem::remove(path);
        plain = std::min(plain, timed([&] { std::ofstream(path, std::ios::binary) << bytes; }));
        std::filesystem::remove(path);
    }
    print(seconds, simulation, fmt::format(", \"bytes\": {}, \"plain\": {}", bytes.size(), plain));
}

void gpu(const Scene& scene, const Texts& arguments) {
    const gl::HeadlessContext context;
    Simulation simulation(scene, {.backend = std::make_shared<GpuBackend>(context.capabilities(), BackendChoice::gpu)});
    const int launch = std::stoi(arguments.at(1));
    simulation.step(launch);
    const double seconds = timed([&] {
        for (int step = 0; step < std::stoi(arguments.at(0)); step += launch) simulation.step(launch);
    });
    print(seconds, simulation);
}

/// The same particles as one-pixel GL_POINTS, added into a floating-point picture and nothing more.
void draw_points(gl::Programs& programs, const Frame& frame, const Camera& camera, glm::ivec2 size) {
    const Layer& layer = frame.layers[0];
    const gl::Program& program = programs.use(
        "plain_particles.glsl", layer.layout.defines() + "#define COLOR_STOPS 2\n#define GENERATORS 1\n#define AGES\n");
    program.set("to_clip", glm::mat4(camera.to_clip(size)));
    program.set("now", split_time(layer.time));
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (const auto& block : layer.device) {
        block->buffer.bind_texels(0, GL_R32UI);
        program.set("capacity", static_cast<int>(block->capacity));
        glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(block->used));
    }
}

/// "splat" draws a whole frame, with bloom and tone mapping; "step" steps too; "points" is the peer.
void draw(const Scene& scene, const Texts& arguments) {
    const gl::HeadlessContext context;
    const gl::Capabilities& can = context.capabilities();
    Simulation simulation(scene, {.backend = std::make_shared<GpuBackend>(can, BackendChoice::gpu)});
    simulation.run_until(3.2);
    const std::string& way = arguments.at(0);
    constexpr glm::ivec2 size(1920, 1080);
    Renderer renderer(can);
    gl::Programs programs;
    gl::Target target(GL_RGBA8, false);
    gl::Target light(GL_RGBA32F, false);
    target.use(size);
    const Camera camera(scene.view);
    Frame frame;
    const auto draw_frame = [&](bool as_points) {
        if (way == "step") simulation.step();
        frame.capture(simulation, scene.view, {}, can);
        if (as_points) light.use(size);
        as_points ? draw_points(programs, frame, camera, size)
                  : renderer.draw(frame, camera, {target.framebuffer(), {0, 0}, size});
        glFinish();
    };
    draw_frame(false);
    draw_frame(way == "points");
    const int frames = std::stoi(arguments.at(1));
    const double seconds = timed([&] {
        for (int i = 0; i < frames; ++i) draw_frame(way == "points");
    });
    gl::check_errors();
    print(seconds / frames, simulation,
          fmt::format(
              ", \"bytes\": {}, \"renderer\": \"{}\", \"software\": {}",
              static_cast<double>(simulation.engine(0).bytes()) / static_cast<double>(simulation.particle_count()),
              can.renderer, can.is_software));
}

/// What the viewer does for a frame, less the panel.
void frames(const Scene& scene, const Texts& arguments) {
    const gl::HeadlessContext context;
    Host host(scene, 0, std::make_shared<GpuBackend>(context.capabilities(), BackendChoice::automatic));
    Renderer renderer(context.capabilities());
    constexpr glm::ivec2 size(930, 750);
    gl::Target target(GL_RGBA8, false);
    target.use(size);
    Request request;
    request.view = scene.view;
    request.plots = arguments.at(0) == "plots";
    request.goal = host.simulation().steps_before(3);
    Reply reply;
    while (reply.step < request.goal) host.perform(request, reply);
    request.goal.reset();
    request.steps = 1;
    const auto draw_frame = [&] {
        host.perform(request, reply);
        renderer.draw(reply.frame, Camera(scene.view), {target.framebuffer(), {0, 0}, size});
        glFinish();
    };
    draw_frame();
    int count = 0;
    const Stopwatch stopwatch;
    for (; count < 100 && stopwatch.seconds() < 2; ++count) draw_frame();
    print(stopwatch.seconds() / count, host.simulation());
}

}  // namespace
}  // namespace motes

int main(int argc, char** argv) {
    using namespace motes;
    try {
        const std::map<std::string, void (*)(const Scene&, const Texts&)> tasks{{"steady", steady},
                                                                                {"own_force", own_force},
                                                                                {"memory", memory},
                                                                                {"sheet", sheet},
                                                                                {"race", race},
                                                                                {"seek", seek},
                                                                                {"export", export_once},
                                                                                {"gpu", gpu},
                                                                                {"draw", draw},
                                                                                {"frames", frames},
                                                                                {"own_integrator", own_integrator},
                                                                                {"emit", emit},
                                                                                {"drag", drag},
                                                                                {"checkpoint", checkpoint}};
        if (argc < 3) throw InputError("usage: motes_bench TASK SCENE [ARGUMENTS]");
        tasks.at(argv[1])(load_scene(argv[2]).scene, {argv + 3, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
