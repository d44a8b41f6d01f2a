#pragma once

#include "render/pass.hpp"

namespace motes {

/// The slots of some blocks from far to near, with equal depths in order of id.
class DepthOrder {
public:
    /// How many blocks can be sorted and drawn as one. Each takes a texture unit.
    static std::size_t most_blocks(const BlockLayout& layout, const gl::Capabilities& can);

    /// Does nothing if neither the frame nor the direction of view has changed. `host` may hold the blocks' positions.
    void update(const Pass& pass, std::span<const Block* const> blocks, std::span<const HostBlock> host);

    /// Each starts with a slot, whose high bits number its block.
    const gl::Buffer& entries() const { return entries_; }
    int words_in_an_entry() const { return words_in_an_entry_; }

private:
    void sort_on_host(const glm::vec3& toward_camera, std::span<const HostBlock> host);
    void sort_on_device(const Pass& pass, std::span<const Block* const> blocks);

    std::shared_ptr<const void> frame_;
    glm::vec3 toward_camera_{0};
    gl::Buffer entries_;
    int words_in_an_entry_ = 0;
    std::vector<glm::uvec2> pairs_;  ///< Of a slot and its key.
    std::vector<glm::uvec2> spare_pairs_;
};

}  // namespace motes
