#pragma once

#include "gl/objects.hpp"
#include "gl/program.hpp"
#include "motes/particles.hpp"

/// Particles in graphics memory, as columns of 32-bit words. The GPU back end steps them there, and the renderer draws
/// them from there whichever back end made them. shaders/block.glsl is the other side.
namespace motes {

/// Which words of a particle hold each of its columns. Word w of all the slots starts at w times a block's capacity.
struct BlockLayout {
    /// Positions come first, so that they can be read back alone.
    static constexpr std::size_t position = 0;
    /// Number the slots of the largest block, which is small enough that growing one needs little spare memory.
    static constexpr unsigned slot_bits = 21;
    OptionalColumns optional;
    PerColumn<std::size_t> first_word;
    std::size_t free_slots = 0;  ///< The word after the columns, which lists the slots that can be used again.

    BlockLayout(const OptionalColumns& optional_columns = {});
    std::size_t words() const { return free_slots + 1; }

    /// For the top of a shader.
    std::string defines() const;
    /// The most particles in a block, within the driver's limits on buffers and work groups.
    std::size_t max_capacity(const gl::Capabilities& can) const;
    /// From a row of all its words for each particle, to the order of ids.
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
    std::uint64_t present = 0;  ///< A bit for each word.
    Column<std::uint32_t> words;

    /// Takes `count` particles from `first` on, and of their columns those that are `wanted`.
    void pack(const ParticleView& view, std::size_t first, std::size_t count, const PerColumn<bool>& wanted,
              int threads);
    std::span<const std::uint32_t> column(std::size_t index) const { return {words.data() + index * count, count}; }
};

struct Block {
    BlockLayout layout;
    std::size_t capacity = 0;
    std::size_t used = 0;  ///< Slots that have ever held a particle.
    std::size_t free = 0;  ///< Of those, the ones listed in the word `free_slots`.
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
