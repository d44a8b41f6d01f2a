#pragma once

#include <functional>

#include "gl/readback.hpp"
#include "gpu/block.hpp"
#include "particles/selection.hpp"

namespace motes {

/// The particles that pass all of these.
struct Filter {
    Selection selection = {};
    std::uint64_t first_id = 0;
    std::uint64_t last_id = ~std::uint64_t{0};
    /// With c = to_cone (x, 1), those for which length(c.xy) <= c.z size + c.w.
    glm::mat4 to_cone{0};
};

/// Brings living particles back from blocks, in order of id, by one copy that holds all their columns.
class BlockReader {
public:
    /// Makes room for this many, if one buffer holds them. Throws RunError.
    void reserve(const BlockLayout& layout, std::size_t count, const gl::Capabilities& can);
    /// Waits for nothing.
    void request(gl::Programs& programs, const SharedBlocks& blocks, const Filter& filter);
    /// Waits for the request. Of more than it has room for, it gives some.
    void receive(Particles<float>& particles);

    /// Calls visit() with all of them, as many at a time as it has room for.
    void read_all(gl::Programs& programs, const SharedBlocks& blocks,
                  const std::function<void(Particles<float>&)>& visit);

private:
    std::size_t found();
    std::size_t bytes() const { return sizeof(std::uint32_t) * (1 + room_ * layout_.words()); }

    BlockLayout layout_;
    std::size_t room_ = 0;
    gl::Buffer rows_;  ///< The number found, and then the words of each.
    gl::Readback readback_;
};

}  // namespace motes
