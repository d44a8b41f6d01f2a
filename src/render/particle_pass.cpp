#include "render/particle_pass.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "core/packing.hpp"
#include "motes/limits.hpp"
#include "render/colors.hpp"
#include "render/snowflakes.hpp"

namespace motes {
namespace {

/// Particles for each pixel. With fewer, clearing and reading the splatter's sums costs more than their quads would.
constexpr double splat_density = 0.025;

/// In a system. For fewer, starting the compute shader costs more.
constexpr std::size_t fewest_splatted = 128;

enum TextureUnit { words_unit, order_unit, sheet_unit, depth_unit };

bool can_splat(const System& system) { return system.text("shape") == "soft" && system.text("blend") != "alpha"; }

bool has_streaks(const Pass& pass, const System& system) {
    if (pass.plain) return pass.frame.view.flag("motion_blur");
    return system.text("shape") == "soft" && (pass.frame.view.flag("motion_blur") || system.real("streak") > 0);
}

void bind_for_drawing(const Block& block, const gl::Program& program) {
    block.buffer.bind_texels(words_unit, GL_R32UI);
    program.set("capacity", static_cast<int>(block.capacity));
}

/// As light, times alpha, so that filtering does not darken the edges.
Image premultiplied(Image image) {
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
        const int value = image.pixels[i];
        if (i % 4 != 3) image.pixels[i] = static_cast<std::uint8_t>(value * value * image.pixels[i | 3U] / (255 * 255));
    }
    return image;
}

}  // namespace

void ParticlePass::upload(const Frame& frame) {
    if (uploaded_ == frame.identity) return;
    blocks_.resize(frame.layers.size());
    splattable_ = 0;
    for (std::size_t system = 0; system < blocks_.size(); ++system) {
        const Layer& layer = frame.layers[system];
        if (can_splat(frame.scene->systems[system])) splattable_ += layer.count;
        blocks_[system].resize(layer.host.size());
        for (std::size_t i = 0; i < layer.host.size(); ++i) {
            // A power of two, so that a growing system seldom needs a new buffer.
            blocks_[system][i].reset(layer.layout, std::bit_ceil(layer.host[i].count));
            blocks_[system][i].append(layer.host[i]);
        }
    }
    uploaded_ = frame.identity;
}

const gl::Program& ParticlePass::use(const Pass& pass, const std::string& file, std::size_t index,
                                     const std::string& more) {
    const Frame& frame = pass.frame;
    const System& system = frame.scene->systems[index];
    const Layer& layer = frame.layers[index];
    const double streak =
        std::max(pass.plain ? 0 : system.real("streak"), frame.view.flag("motion_blur") ? frame.dt : 0);
    std::string defines =
        fmt::format("{}{}#define COLOR_STOPS {}\n#define GENERATORS {}\n#define BY_{}\n#define SHAPE_{}\n", more,
                    layer.layout.defines(), color_stops, std::min<std::size_t>(system.generators.size(), 2),
                    frame.view.text("color_by"), system.text("shape"));
    if (layer.ages) defines += "#define AGES\n";
    if (has_streaks(pass, system)) defines += "#define STREAKS\n";
    if (has_streaks(pass, system) && streak == frame.dt && layer.layout.optional.previous)
        defines += "#define FROM_PREVIOUS\n";

    const gl::Program& program = pass.use(file, defines);
    program.set("words", words_unit);
    program.set("order", order_unit);
    program.set("sheet", sheet_unit);
    program.set("depth", depth_unit);
    program.set("now", split_time(layer.time));
    program.set("streak", streak);
    for (const char* key : {"drawn_size", "brightness", "spin", "sway"}) program.set(key, system.real(key));
    program.set("covering", system.text("blend") == "alpha" ? 1.0 : 0.0);
    program.set("integrator_color", integrator_color(system.integrator, frame.view));
    program.set("scale_top", frame.scale_top);
    program.set("color_map", std::span(color_map(frame.view)));
    return program;
}

void ParticlePass::bind_sheet(const System& system, const gl::Program& program) {
    const std::string& path = system.text("sprite");
    if (!sheets_.contains(path)) {
        const Image image = premultiplied(path.empty() ? make_snowflakes() : read_png(path));
        sheets_[path].allocate(GL_RGBA8, {image.width, image.height}, image.pixels.data());
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    sheets_[path].bind(sheet_unit);
    const auto grid = system.list("sprite_grid").numbers();
    program.set("sprite_grid", path.empty() ? glm::vec2(snowflake_grid) : glm::vec2(grid[0], grid[1]));
}

/// A radix sort from far to near. Equal depths stay in order of id.
void ParticlePass::sort_on_host(const Pass& pass, const HostBlock& host) {
    const glm::vec3 toward = pass.camera.toward_camera();
    pairs_.resize(host.count);
    spare_pairs_.resize(host.count);
    for (std::uint32_t i = 0; i < host.count; ++i) {
        float height = 0;
        for (int axis = 0; axis < 3; ++axis)
            height += toward[axis] * std::bit_cast<float>(host.column(BlockLayout::position + axis)[i]);
        const auto bits = std::bit_cast<std::uint32_t>(height);
        pairs_[i] = {i, std::signbit(height) ? ~bits : bits | 0x80000000U};
    }
    for (std::uint32_t shift = 0; shift < 32; shift += 11) {
        std::array<std::uint32_t, 2048> starts{};
        for (const glm::uvec2& pair : pairs_) ++starts[pair.y >> shift & 2047U];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const glm::uvec2& pair : pairs_) spare_pairs_[starts[pair.y >> shift & 2047U]++] = pair;
        std::swap(pairs_, spare_pairs_);
    }
    order_.assign(pairs_);
}

void ParticlePass::sort_on_device(const Pass& pass, const Block& block) {
    const auto length = static_cast<unsigned>(std::bit_ceil(block.used));
    order_.reserve(length * sizeof(glm::uvec2));
    order_.bind_storage(1);
    const gl::Program& program = pass.use("sort.comp", block.layout.defines());
    block.bind(program);
    program.set("used", static_cast<unsigned>(block.used));
    program.set("run", 0U);
    program.run(length);
    for (unsigned run = 2; run <= length; run *= 2) {
        program.set("run", run);
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            program.set("gap", gap);
            program.run(length / 2);
        }
    }
}

void ParticlePass::draw(const Pass& pass, std::size_t index, const gl::Texture* depth) {
    const System& system = pass.frame.scene->systems[index];
    const Layer& layer = pass.frame.layers[index];
    const std::string& shape = system.text("shape");
    if (layer.count == 0 || shape == "none") return;
    appearances_.reserve(limits::generators * sizeof(Appearance));
    appearances_.assign(std::vector<Appearance>(system.generators.begin(), system.generators.end()));
    appearances_.bind_uniforms(0);

    const std::size_t pixels = static_cast<std::size_t>(pass.size.x) * pass.size.y;
    const bool streaks = has_streaks(pass, system);
    const bool sorted = !pass.plain && system.text("blend") == "alpha";
    const bool splatted = !pass.plain && can_splat(system) && pass.can.has_compute &&
                          3 * pixels <= pass.can.buffer_words && layer.count >= fewest_splatted &&
                          static_cast<double>(splattable_) >= splat_density * static_cast<double>(pixels);
    if (sorted) splatter_.resolve(pass);

    for (std::size_t i = 0; i < layer.device.size() + layer.host.size(); ++i) {
        const Block& block = layer.device.empty() ? blocks_[index][i] : *layer.device[i];
        const auto used = static_cast<GLsizei>(block.used);
        if (used == 0) continue;
        if (pass.plain) {
            bind_for_drawing(block, use(pass, "plain_particles.glsl", index));
            glPointSize(std::round(3 * pass.ui_scale));
            glDrawArrays(streaks ? GL_LINES : GL_POINTS, 0, streaks ? 2 * used : used);
            continue;
        }
        if (sorted) layer.device.empty() ? sort_on_host(pass, layer.host[i]) : sort_on_device(pass, block);
        order_.reserve((splatted ? block.capacity : 1) * sizeof(glm::uvec2));
        if (splatted) {
            if (depth != nullptr) depth->bind(depth_unit);
            splatter_.splat(pass, use(pass, "splat.comp", index, depth != nullptr ? "#define OCCLUDED\n" : ""), block,
                            order_);
        }
        const gl::Program& program = use(pass, "quads.glsl", index);
        if (shape == "sprite") bind_sheet(system, program);
        bind_for_drawing(block, program);
        order_.bind_texels(order_unit, GL_R32UI);
        program.set("ordered", static_cast<int>(sorted || splatted));
        splatted ? glDrawArraysIndirect(GL_TRIANGLES, nullptr) : glDrawArrays(GL_TRIANGLES, 0, 6 * used);
    }
}

}  // namespace motes
