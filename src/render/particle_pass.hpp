#pragma once

#include "render/splatter.hpp"

namespace motes {

/// Draws the particles of a frame, from either back end.
class ParticlePass {
public:
    /// Sends the CPU's particles to the GPU, unless it has this frame's already.
    void upload(const Frame& frame);
    /// Splats are hidden behind `depth`, if that is given.
    void draw(const Pass& pass, std::size_t system, const gl::Texture* depth);
    void finish(const Pass& pass) { splatter_.resolve(pass); }

private:
    const gl::Program& use(const Pass& pass, const std::string& file, std::size_t system,
                           const std::string& defines = {});
    void bind_sheet(const System& system, const gl::Program& program);
    void sort_on_host(const Pass& pass, const HostBlock& host);
    void sort_on_device(const Pass& pass, const Block& block);

    std::shared_ptr<const void> uploaded_;
    std::vector<std::vector<Block>> blocks_;  ///< For each system on the CPU.
    std::size_t splattable_ = 0;              ///< Particles, in all systems.
    Splatter splatter_;
    gl::Buffer appearances_;
    gl::Buffer order_;  ///< Pairs of a slot and a sort key.
    std::vector<glm::uvec2> pairs_;
    std::vector<glm::uvec2> spare_pairs_;
    std::map<std::string, gl::Texture> sheets_;
};

}  // namespace motes
