#include "render/colors.hpp"

#include <algorithm>
#include <glm/glm.hpp>

namespace motes {

const ColorMap& color_map(const View& view) {
    // After Matplotlib's maps (CC0), without their darkest ends, which would vanish against the background.
    static const ColorMap viridis{{{0.28, 0.17, 0.48},
                                   {0.22, 0.34, 0.55},
                                   {0.16, 0.48, 0.56},
                                   {0.12, 0.62, 0.54},
                                   {0.27, 0.75, 0.44},
                                   {0.61, 0.85, 0.24},
                                   {0.99, 0.91, 0.14}}};
    static const ColorMap inferno{{{0.26, 0.04, 0.41},
                                   {0.47, 0.11, 0.43},
                                   {0.68, 0.19, 0.36},
                                   {0.87, 0.32, 0.23},
                                   {0.97, 0.52, 0.06},
                                   {0.98, 0.76, 0.16},
                                   {0.99, 1.00, 0.64}}};
    return view.keys().color_map == "inferno" ? inferno : viridis;
}

glm::vec3 color_at(const ColorMap& map, double share) {
    const double place = std::fmax(std::fmin(share, 0.9999), 0.0) * (color_stops - 1);
    const auto stop = static_cast<std::size_t>(place);
    return glm::mix(map[stop], map[stop + 1], static_cast<float>(glm::fract(place)));
}

glm::vec3 strain_color(double share) {
    const glm::vec3 extreme = share < 0 ? glm::vec3(0.15, 0.5, 1) : glm::vec3(1, 0.25, 0.12);
    return glm::mix(glm::vec3(0.8, 0.8, 0.78), extreme, static_cast<float>(std::fmin(std::abs(share), 1.0)));
}

glm::vec3 readable(const glm::vec3& color) {
    const float luminance = glm::dot(color, glm::vec3(0.21, 0.72, 0.07));
    return luminance >= 0.4 ? color : glm::mix(color, glm::vec3(0.8, 1, 0.9), (0.4F - luminance) / (0.95F - luminance));
}

glm::vec3 integrator_color(const Integrator& integrator, const View& view) {
    const glm::vec3 color = view.keys().palette == "safe" ? integrator.safe_color : integrator.color;
    return view.keys().look == "plain" ? color : readable(color);
}

double round_number_above(double value) {
    if (!(value > 0 && value < forever)) return 1;
    const double power = std::pow(10, std::floor(std::log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

}  // namespace motes
