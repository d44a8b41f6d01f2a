#include "render/drawing_trial.hpp"

#include <fmt/format.h>

#include <numbers>
#include <numeric>

#include "gl/readback.hpp"
#include "render/particle_pass.hpp"

namespace motes {
namespace {

constexpr int side = 64;  ///< Of the picture, in pixels and in metres.

/// Small particles, which are splatted, and a few large ones, which the splatter must hand on. All are white.
constexpr std::array<std::pair<double, double>, 2> counts_and_radii{{{1500, 0.5}, {25, 4}}};

Frame make_frame(const gl::Capabilities& can) {
    Scene scene({{"precision", "float"}});
    scene.view = View({{"height", side}});
    System& system = scene.systems.emplace_back();
    for (const auto& [count, radius] : counts_and_radii) {
        system.generators.push_back(
            BoxGenerator({{"count", count}, {"size", radius}, {"min", Vec3(-0.4 * side)}, {"max", Vec3(0.4 * side)}}));
    }
    Frame frame;
    frame.capture(Simulation(scene, {.threads = 1}), scene.view, {}, can);
    return frame;
}

void check_light(const Pass& pass) {
    gl::Target target(GL_RGBA32F, false);
    target.use(pass.size);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    ParticlePass particles;
    particles.begin(pass.frame);
    particles.draw(pass, 0, nullptr);
    particles.finish(pass);
    std::vector<float> reds(std::size_t{side} * side);
    glReadPixels(0, 0, side, side, GL_RED, GL_FLOAT, reds.data());
    gl::check_errors();

    double expected = 0;
    for (const auto& [count, radius] : counts_and_radii) expected += count * std::numbers::pi / 3 * radius * radius;
    const double share = std::accumulate(reds.begin(), reds.end(), 0.0) / expected;
    if (!(std::abs(share - 1) < 0.05))
        throw RunError(fmt::format("in a trial, the GPU drew {:.0f}% of the right light", 100 * share));
}

std::vector<std::uint32_t> slots_in_order(const Pass& pass, const Block& block, std::span<const HostBlock> host) {
    DepthOrder order;
    order.update(pass, std::array{&block}, host);
    std::vector<std::uint32_t> words(block.used * order.words_in_an_entry());
    gl::Readback readback;
    readback.request(order.entries(), words.size() * sizeof(std::uint32_t));
    readback.read(std::span(words));
    for (std::size_t i = 0; i < block.used; ++i) words[i] = words[i * order.words_in_an_entry()];
    words.resize(block.used);
    return words;
}

void check_order(const Pass& pass) {
    const Layer& layer = pass.frame.layers[0];
    Block block;
    block.reset(layer.layout, layer.count);
    block.buffer.zero();
    block.append(layer.host[0]);
    if (slots_in_order(pass, block, {}) != slots_in_order(pass, block, layer.host))
        throw RunError("in a trial, the GPU sorted particles wrongly");
}

}  // namespace

void try_out_drawing(const gl::Capabilities& can, const Techniques& techniques) {
    gl::Programs programs;
    const Frame frame = make_frame(can);
    const Camera camera(frame.view);
    const auto pass_with = [&](const Techniques& allowed) {
        return Pass{programs, can, allowed, frame, camera, {side, side}, 1, false};
    };
    Techniques quads_alone = techniques;
    quads_alone.rule_out(Technique::splats);
    rely_on(Technique::rich_look, [&] { check_light(pass_with(quads_alone)); });
    if (!can.has_compute) return;
    if (techniques.allow(Technique::splats)) rely_on(Technique::splats, [&] { check_light(pass_with(techniques)); });
    if (techniques.allow(Technique::device_sort))
        rely_on(Technique::device_sort, [&] { check_order(pass_with(techniques)); });
}

}  // namespace motes
