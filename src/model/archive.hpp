#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#include "motes/error.hpp"
#include "motes/vec3.hpp"

namespace motes {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8, "the layout of checkpoints");

/// Bytes on their way to or from a checkpoint. Each part of a run has one `walk(Archive&)` for both directions.
class Archive {
public:
    explicit Archive(bool is_reading) : reading(is_reading) {}
    virtual ~Archive() = default;

    /// Writes the bytes, or reads them. Throws InputError if there are not so many to read.
    virtual void transfer(void* data, std::size_t bytes) = 0;
    /// Bytes that are left to read.
    virtual std::size_t remaining() = 0;

    template <class... Values>
    void operator()(Values&... values) {
        (walk(values), ...);
    }

    /// Refuses what has been read unless `holds`.
    void require(bool holds, const char* what) const {
        if (reading && !holds) throw InputError(std::string("the checkpoint is damaged: it has an impossible ") + what);
    }
    /// The length of a list, which is refused before anything is allocated if the rest cannot hold it.
    void length(std::size_t& count, std::size_t bytes_each) {
        walk(count);
        require(!reading || count <= remaining() / bytes_each, "length");
    }

    const bool reading;

private:
    template <class Value>
    void walk(Value& value) {
        if constexpr (std::is_arithmetic_v<Value>) {
            transfer(&value, sizeof value);
        } else {
            walk_members(*this, value);
        }
    }
    void walk(bool& flag) {
        std::uint8_t byte = flag ? 1 : 0;
        walk(byte);
        if (reading) flag = byte != 0;
    }
    void walk(Vec3& vector) { (*this)(vector.x, vector.y, vector.z); }
    void walk(std::string& text) {
        std::size_t size = text.size();
        length(size, 1);
        text.resize(size);
        transfer(text.data(), size);
    }
    template <class Value>
    void walk(std::optional<Value>& optional) {
        bool is_set = optional.has_value();
        walk(is_set);
        if (reading) optional = is_set ? std::optional(Value{}) : std::nullopt;
        if (optional) walk(*optional);
    }
};

}  // namespace motes
