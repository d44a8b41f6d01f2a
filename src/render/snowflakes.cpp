#include "render/snowflakes.hpp"

#include <glm/glm.hpp>
#include <numbers>

#include "particles/births.hpp"

namespace motes {
namespace {

constexpr int cell = 96;  // pixels
constexpr float sixth = std::numbers::pi_v<float> / 3;

struct Stroke {
    glm::vec2 from;
    glm::vec2 to;
    float half_width;

    float distance_to(const glm::vec2& point) const {
        const glm::vec2 span = to - from;
        const float share = glm::clamp(glm::dot(point - from, span) / glm::dot(span, span), 0.0F, 1.0F);
        return glm::length(point - from - span * share) - half_width * (1 - 0.35F * share);
    }
};

/// Half of one arm along x, with its side branches and perhaps a hexagonal plate.
std::vector<Stroke> grow_arm(std::uint64_t seed) {
    const auto random = [&] { return static_cast<float>((seed = mix_bits(seed + 1)) >> 40U) / 16777216.0F; };
    std::vector<Stroke> strokes{{{0, 0}, {0.9, 0}, 0.035F + 0.025F * random()}};
    const glm::vec2 slant(std::cos(sixth), std::sin(sixth));
    const int branches = 2 + static_cast<int>(3 * random());
    for (int i = 0; i < branches; ++i) {
        const float at = 0.28F + 0.5F * (static_cast<float>(i) + 0.6F * random()) / static_cast<float>(branches);
        const float length = std::min(0.75F * at, 0.95F - at) * (0.5F + 0.5F * random());
        strokes.push_back({{at, 0}, glm::vec2(at, 0) + slant * length, 0.025F + 0.02F * random()});
    }
    if (const float plate = 0.35F * random(); plate > 0.14F) strokes.push_back({{plate, 0}, slant * plate, 0.025});
    return strokes;
}

}  // namespace

Image make_snowflakes() {
    constexpr int side = cell * snowflake_grid;
    Image image{side, side, std::vector<std::uint8_t>(std::size_t{4} * side * side, 255)};
    std::vector<std::vector<Stroke>> arms(std::size_t{snowflake_grid} * snowflake_grid);
    for (std::size_t i = 0; i < arms.size(); ++i) arms[i] = grow_arm(100 * i);
    for (int y = 0; y < cell; ++y) {
        for (int x = 0; x < cell; ++x) {
            const glm::vec2 point = (glm::vec2(x, y) + 0.5F) * (2.0F / cell) - 1.0F;
            const float angle = std::abs(std::remainder(std::atan2(point.y, point.x), sixth));
            const glm::vec2 folded = glm::length(point) * glm::vec2(std::cos(angle), std::sin(angle));
            for (std::size_t i = 0; i < arms.size(); ++i) {
                float distance = 1;
                for (const Stroke& stroke : arms[i]) distance = std::min(distance, stroke.distance_to(folded));
                const std::size_t pixel = (i / snowflake_grid * cell + y) * side + i % snowflake_grid * cell + x;
                image.pixels[4 * pixel + 3] =
                    static_cast<std::uint8_t>(255 * glm::clamp(0.5F - distance * cell / 2, 0.0F, 1.0F));
            }
        }
    }
    return image;
}

}  // namespace motes
