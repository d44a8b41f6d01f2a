#pragma once

#include "gl/objects.hpp"
#include "gl/program.hpp"
#include "motes/particles.hpp"

/// Particles in graphics memory, as columns of 32-bit words. The GPU back end steps them there, and the renderer draws
/// them from there whichever back end made them. shaders/block.glsl is the other side.
namespace motes {

/// Where each column starts, in units of a block's capacity.
struct BlockLayout {
    enum Fixed {
        position = 0,
        velocity = 3,
        mass = 6,
        size,
        lifespan,
        birth,
        style = birth + 2,
        id,
        free_slots = id + 2,
        end
    };
    /// Number the slots of the largest block, which is small enough that growing one needs little spare memory.
    static constexpr unsigned slot_bits = 21;
    OptionalColumns optional;

    std::size_t rest() const { return end; }
    std::size_t previous() const { return rest() + (optional.rest ? 3 : 0); }
    std::size_t energy() const { return previous() + (optional.previous ? 3 : 0); }
    std::size_t columns() const { return energy() + (optional.energy ? 1 : 0); }

    /// For the top of a shader.
    std::string defines() const;
    /// The most particles in a block, within the driver's limits on buffers and work groups.
    std::size_t max_capacity(const gl::Capabilities& can) const;
    /// From a row of all its columns for each particle, to the order of ids.
    void unpack(std::span<const std::uint32_t> rows, Particles<float>& particles) const;
    bool operator==(const BlockLayout&) const = default;
};

/// A time as two floats that add up to it, since shaders for OpenGL 3.3 have no double.
glm::vec2 split_time(double time);
/// The low word, and the high one.
inline glm::uvec2 split_id(std::uint64_t id) { return {id & 0xffffffffU, id >> 32U}; }

/// Some columns of some particles in main memory, in a block's form.
struct HostBlock {
    std::size_t count = 0;
    std::uint32_t present = 0;  ///< A bit for each column.
    Column<std::uint32_t> words;

    /// Takes `count` particles from `first` on, and of their columns those whose bits are set in `wanted`.
    void pack(const ParticleView& view, std::size_t first, std::size_t count, std::uint32_t wanted, int threads);
    std::span<const std::uint32_t> column(std::size_t index) const { return {words.data() + index * count, count}; }
};

struct Block {
    BlockLayout layout;
    std::size_t capacity = 0;
    std::size_t used = 0;  ///< Slots that have ever held a particle.
    std::size_t free = 0;  ///< Of those, the ones listed in the column `free_slots`.
    gl::Buffer buffer;

    /// Empties it. Throws RunError.
    void reset(const BlockLayout& new_layout, std::size_t new_capacity);
    void append(const HostBlock& host);
    /// The same particles in a block of this capacity. Throws RunError.
    Block copy(std::size_t new_capacity) const;
    /// As the storage buffer of a compute shader.
    void bind(const gl::Program& program) const;
};

/// A frame that is being drawn shares them.
using SharedBlocks = std::vector<std::shared_ptr<Block>>;

}  // namespace motes
