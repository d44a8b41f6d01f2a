#include "integrators/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "motes/scene.hpp"
#include "parts/lists.hpp"

namespace motes {
namespace {

/// So that "Runge-Kutta" is "runge_kutta".
std::string letters_and_digits(std::string_view name) {
    std::string kept;
    for (const unsigned char c : name) {
        if (c != '_' && c != '-' && c != ' ') kept += static_cast<char>(std::tolower(c));
    }
    return kept;
}

const Integrator* find_in(const std::vector<Integrator>& integrators, std::string_view name) {
    const std::string letters = letters_and_digits(name);
    const Integrator* found = nullptr;
    for (const Integrator& integrator : integrators) {
        if (integrator.name == name) return &integrator;
        if (letters_and_digits(integrator.name) == letters) found = &integrator;
        if (found == nullptr && std::ranges::count(integrator.aliases, letters, letters_and_digits) > 0)
            found = &integrator;
    }
    return found;
}

const Integrator& named_in(const std::vector<Integrator>& integrators, std::string_view name) {
    if (const Integrator* found = find_in(integrators, name)) return *found;
    Texts known;
    for (const Integrator& integrator : integrators) known.push_back(integrator.name);
    throw unknown_word("integrator", name, known, "integrator");
}

/// Such as a built-in one that was given another colour.
bool is_another_look_of(const Integrator& a, const Integrator& b) {
    return a.name == b.name && a.method == b.method && a.method != Integrator::Method::as_written &&
           a.tableau == b.tableau;
}

/// Pale, unlike the built-in colours, and yellow first, unlike the usual three. Each hue lies a golden angle on from
/// the last.
Vec3 own_color(std::size_t index) {
    const double hue = 1.0 / 6 + static_cast<double>(index) * (2 - std::numbers::phi);
    return 0.75 + 0.25 * glm::cos(2 * std::numbers::pi * (hue - Vec3(0, 1, 2) / 3.0));
}

template <class... Classes>
std::vector<Integrator> one_of_each() {
    return {Classes()...};
}

}  // namespace

const std::vector<Integrator>& Integrator::all() {
    static const std::vector<Integrator> integrators = one_of_each<MOTES_INTEGRATOR_CLASSES>();
    return integrators;
}

const Integrator& Integrator::named(std::string_view name) { return named_in(all(), name); }

bool Integrator::is_built_in() const { return std::ranges::find(all(), *this) != all().end(); }

void give_free_colors(Integrator& integrator, const std::vector<Integrator>& others) {
    const auto looks_the_same = [&](const Integrator& other) {
        return other.color == integrator.color && other.safe_color == integrator.safe_color;
    };
    for (std::size_t i = 0; std::ranges::any_of(others, looks_the_same); ++i)
        integrator.color = integrator.safe_color = own_color(i);
}

Roster::Roster(const Scene& scene) {
    for (const Integrator& integrator : scene.integrators) add(integrator);
    for (const System& system : scene.systems) add(system.integrator);
}

const Integrator& Roster::add(const Integrator& integrator) {
    for (std::size_t i = 0; i < listed_.size(); ++i) {
        if (integrator == given_[i] || integrator == listed_[i]) return listed_[i];
        if (is_another_look_of(integrator, listed_[i])) return integrator;
    }
    Integrator own = integrator;
    const std::string name = own.name.empty() ? default_name : own.name;
    own.name = name;
    for (int number = 2; std::ranges::count(listed_, own.name, &Integrator::name) > 0; ++number)
        own.name = fmt::format("{}_{}", name, number);
    give_free_colors(own, listed_);
    given_.push_back(integrator);
    return listed_.emplace_back(own);
}

const Integrator* Roster::find(std::string_view name) const { return find_in(listed_, name); }

const Integrator& Roster::named(std::string_view name) const { return named_in(listed_, name); }

std::vector<Integrator> integrators_of(const Scene& scene) { return Roster(scene).listed(); }

Integrator integrator_named(const Scene& scene, std::string_view name) { return Roster(scene).named(name); }

std::vector<Integrator> IntegratorChoices::in(const Scene& scene) const {
    Roster roster(scene);
    std::vector<Integrator> chosen;
    for (const IntegratorChoice& choice : *this)
        chosen.push_back(choice.integrator() ? roster.add(*choice.integrator()) : roster.named(choice.name()));
    return chosen;
}

}  // namespace motes
