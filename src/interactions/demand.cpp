#include "interactions/demand.hpp"

#include <algorithm>

namespace motes {
namespace {

constexpr std::array rising{&Outlook::speed,    &Outlook::usual_speed, &Outlook::count,         &Outlook::head,
                            &Outlook::heaviest, &Outlook::mass_share,  &Outlook::touches_per_kg};
constexpr std::array falling{&Outlook::smallest, &Outlook::lightest};

}  // namespace

void Outlook::include(const Outlook& other) {
    for (const auto value : rising) this->*value = std::max(this->*value, other.*value);
    for (const auto value : falling) this->*value = std::min(this->*value, other.*value);
}

bool Outlook::covers(const Outlook& other) const {
    constexpr double margin = 1.25;
    return std::ranges::none_of(rising, [&](auto value) { return other.*value > margin * this->*value; }) &&
           std::ranges::none_of(falling, [&](auto value) { return margin * other.*value < this->*value; });
}

}  // namespace motes
