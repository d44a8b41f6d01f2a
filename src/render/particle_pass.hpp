#pragma once

#include "render/depth_order.hpp"
#include "render/splatter.hpp"

namespace motes {

/// Draws the particles of a frame, from either back end.
class ParticlePass {
public:
    /// Starts a picture. Sends the CPU's particles to the GPU, unless it has this frame's already.
    void begin(const Frame& frame);
    /// Splats are hidden behind `depth`, if that is given.
    void draw(const Pass& pass, std::size_t system, const gl::Texture* depth);
    void finish(const Pass& pass);

private:
    const gl::Program& use(const Pass& pass, const std::string& file, std::size_t system,
                           const std::string& defines = {});
    void bind_sheet(const System& system, const gl::Program& program);
    const gl::Program& use_quads(const Pass& pass, std::size_t system, std::span<const Block* const> blocks);
    void draw_sorted(const Pass& pass, std::size_t system, std::span<const Block* const> blocks);
    void draw_splatted(const Pass& pass, std::size_t system, const Block& block, const gl::Texture* depth);

    std::shared_ptr<const void> uploaded_;
    std::vector<std::vector<Block>> blocks_;  ///< For each system on the CPU.
    std::size_t splattable_ = 0;              ///< Particles, in all systems.
    Splatter splatter_;
    gl::Buffer appearances_;
    std::map<std::pair<std::size_t, std::size_t>, DepthOrder> orders_;  ///< By system and first block.
    std::map<std::string, gl::Texture> sheets_;
};

}  // namespace motes
