#include "render/particle_pass.hpp"

#include <fmt/format.h>

#include <bit>

#include "generators/appearance_table.hpp"
#include "motes/limits.hpp"
#include "render/colors.hpp"
#include "render/snowflakes.hpp"

namespace motes {
namespace {

/// Particles for each pixel. With fewer, clearing and reading the splatter's sums costs more than their quads would.
constexpr double splat_density = 0.025;

/// In a system. For fewer, starting the compute shader costs more.
constexpr std::size_t fewest_splatted = 128;

enum TextureUnit { words_unit, order_unit, sheet_unit, depth_unit, first_block_unit };

bool can_splat(const SystemKeys& system) { return system.shape == "soft" && system.blend != "alpha"; }

bool has_streaks(const Pass& pass, const SystemKeys& system) {
    if (pass.plain) return pass.frame.view.keys().motion_blur;
    return system.shape == "soft" && (pass.frame.view.keys().motion_blur || system.streak > 0);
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

void ParticlePass::begin(const Frame& frame) {
    splatter_.discard();
    if (uploaded_ == frame.identity) return;
    uploaded_.reset();
    blocks_.resize(frame.layers.size());
    splattable_ = 0;
    for (std::size_t system = 0; system < blocks_.size(); ++system) {
        const Layer& layer = frame.layers[system];
        if (can_splat(frame.scene->systems[system].keys())) splattable_ += layer.count;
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
    const SystemKeys keys = system.keys();
    const ViewKeys view = frame.view.keys();
    const Layer& layer = frame.layers[index];
    const double streak = std::max(pass.plain ? 0 : keys.streak, view.motion_blur ? frame.dt : 0);
    std::string defines =
        fmt::format("{}{}#define COLOR_STOPS {}\n#define GENERATORS {}\n#define BY_{}\n#define SHAPE_{}\n", more,
                    layer.layout.defines(), color_stops, std::min<std::size_t>(system.generators.size(), 2),
                    view.color_by, keys.shape);
    if (layer.ages) defines += "#define AGES\n";
    if (has_streaks(pass, keys)) defines += "#define STREAKS\n";
    if (has_streaks(pass, keys) && streak == frame.dt && layer.layout.optional.previous)
        defines += "#define FROM_PREVIOUS\n";

    const gl::Program& program = pass.use(file, defines);
    program.set("words", words_unit);
    program.set("order", order_unit);
    program.set("sheet", sheet_unit);
    program.set("depth", depth_unit);
    program.set("generators", static_cast<unsigned>(system.generators.size()));
    program.set("now", split_time(layer.time));
    program.set("streak", streak);
    program.set("drawn_size", keys.drawn_size);
    program.set("brightness", keys.brightness);
    program.set("spin", keys.spin);
    program.set("sway", keys.sway);
    program.set("covering", keys.blend == "alpha" ? 1.0 : 0.0);
    program.set("integrator_color", integrator_color(system.integrator, frame.view));
    program.set("scale", glm::vec2(frame.scale.low, frame.scale.high));
    program.set("color_map", std::span(color_map(frame.view)));
    return program;
}

void ParticlePass::bind_sheet(const System& system, const gl::Program& program) {
    const SystemKeys keys = system.keys();
    const std::string& path = keys.sprite;
    if (!sheets_.contains(path)) {
        const Image image = premultiplied(path.empty() ? make_snowflakes() : read_png(path));
        sheets_[path].allocate(GL_RGBA8, {image.width, image.height}, image.pixels.data());
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    sheets_[path].bind(sheet_unit);
    const auto [columns, rows] = keys.sprite_grid;
    program.set("sprite_grid",
                path.empty() ? glm::vec2(snowflake_grid) : glm::vec2(std::size_t{columns}, std::size_t{rows}));
}

const gl::Program& ParticlePass::use_quads(const Pass& pass, std::size_t index, std::span<const Block* const> blocks) {
    const bool several = blocks.size() > 1;
    const gl::Program& program =
        use(pass, "quads.glsl", index, several ? fmt::format("#define BLOCKS {}\n", blocks.size()) : "");
    const System& system = pass.frame.scene->systems[index];
    if (system.keys().shape == "sprite") bind_sheet(system, program);
    program.set("order_stride", 0);
    // The sampler must have a buffer even where it is not read.
    blocks[0]->buffer.bind_texels(order_unit, GL_R32UI);
    bind_for_drawing(*blocks[0], program);
    for (std::size_t i = 0; i < blocks.size() && several; ++i) {
        const int unit = first_block_unit + static_cast<int>(i);
        blocks[i]->buffer.bind_texels(unit, GL_R32UI);
        program.set(fmt::format("blocks[{}]", i).c_str(), unit);
        program.set(fmt::format("capacities[{}]", i).c_str(), static_cast<int>(blocks[i]->capacity));
    }
    return program;
}

void ParticlePass::draw_sorted(const Pass& pass, std::size_t index, std::span<const Block* const> blocks) {
    finish(pass);
    const Layer& layer = pass.frame.layers[index];
    const std::size_t most = DepthOrder::most_blocks(layer.layout, pass.can);
    for (std::size_t first = 0; first < blocks.size(); first += most) {
        const auto group = blocks.subspan(first, std::min(most, blocks.size() - first));
        DepthOrder& order = orders_[{index, first}];
        order.update(pass, group, layer.host.empty() ? layer.host : std::span(layer.host).subspan(first, group.size()));
        use_quads(pass, index, group).set("order_stride", order.words_in_an_entry());
        order.entries().bind_texels(order_unit, GL_R32UI);
        std::size_t slots = 0;
        for (const Block* block : group) slots += block->used;
        glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * slots));
    }
}

void ParticlePass::draw_splatted(const Pass& pass, std::size_t index, const Block& block, const gl::Texture* depth) {
    rely_on(Technique::splats, [&] {
        if (depth != nullptr) depth->bind(depth_unit);
        splatter_.splat(pass, use(pass, "splat.comp", index, depth != nullptr ? "#define OCCLUDED\n" : ""), block);
    });
    use_quads(pass, index, std::array{&block}).set("order_stride", 1);
    splatter_.large().bind_texels(order_unit, GL_R32UI);
    glDrawArraysIndirect(GL_TRIANGLES, nullptr);
}

void ParticlePass::finish(const Pass& pass) {
    rely_on(Technique::splats, [&] { splatter_.resolve(pass); });
}

void ParticlePass::draw(const Pass& pass, std::size_t index, const gl::Texture* depth) {
    const System& system = pass.frame.scene->systems[index];
    const Layer& layer = pass.frame.layers[index];
    const SystemKeys keys = system.keys();
    if (layer.count == 0 || keys.shape == "none") return;
    appearances_.reserve((limits::generators + 1) * sizeof(Appearance));
    appearances_.assign(AppearanceTable(system).rows);
    appearances_.bind_uniforms(0);

    std::vector<const Block*> blocks;
    for (const Block& block : blocks_[index]) blocks.push_back(&block);
    for (const auto& block : layer.device) {
        if (block->used > 0) blocks.push_back(block.get());
    }
    if (!pass.plain && keys.blend == "alpha") return draw_sorted(pass, index, blocks);

    const std::size_t pixels = static_cast<std::size_t>(pass.size.x) * pass.size.y;
    const bool splatted = can_splat(keys) && pass.can.has_compute && pass.techniques.allow(Technique::splats) &&
                          3 * pixels <= pass.can.buffer_words && layer.count >= fewest_splatted &&
                          static_cast<double>(splattable_) >= splat_density * static_cast<double>(pixels);
    for (const Block* block : blocks) {
        const auto used = static_cast<GLsizei>(block->used);
        if (pass.plain) {
            bind_for_drawing(*block, use(pass, "plain_particles.glsl", index));
            glPointSize(std::round(3 * pass.ui_scale));
            const bool streaks = has_streaks(pass, keys);
            glDrawArrays(streaks ? GL_LINES : GL_POINTS, 0, streaks ? 2 * used : used);
        } else if (splatted) {
            draw_splatted(pass, index, *block, depth);
        } else {
            use_quads(pass, index, std::array{block});
            glDrawArrays(GL_TRIANGLES, 0, 6 * used);
        }
    }
}

}  // namespace motes
