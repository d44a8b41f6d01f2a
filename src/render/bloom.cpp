#include "render/bloom.hpp"

#include <glm/common.hpp>

namespace motes {

const gl::Texture& Bloom::blur(gl::Programs& programs, const gl::Target& light, float threshold) {
    // The smallest level has about the same size in any picture, so the glow reaches over the same share of it.
    std::size_t count = 1;
    for (int side = std::min(light.size().x, light.size().y) / 4; side > 32; side /= 2) ++count;
    while (levels_.size() < count) levels_.emplace_back(GL_RGBA32F, false);

    const gl::Program& program = programs.use("bloom.glsl");
    const auto copy = [&](const gl::Target& from, gl::Target& to, glm::ivec2 size, float texels, float floor,
                          float gain) {
        to.use(size);
        from.color.bind(0);
        program.set("reach", texels / glm::vec2(from.size()));
        program.set("threshold", floor);
        program.set("gain", gain);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    };
    glDisable(GL_BLEND);
    copy(light, levels_[0], (light.size() + 3) / 4, 1, threshold, 0.4);
    for (std::size_t i = 1; i < count; ++i) copy(levels_[i - 1], levels_[i], (levels_[i - 1].size() + 1) / 2, 1, 0, 1);
    glEnable(GL_BLEND);
    for (std::size_t i = count - 1; i > 0; --i) copy(levels_[i], levels_[i - 1], levels_[i - 1].size(), 0.75, 0, 0.85);
    return levels_[0].color;
}

}  // namespace motes
