#pragma once

#include <string_view>
#include <vector>

#include "motes/integrator.hpp"

/// Integrators by name: the built-in ones, and a user's own beside them.
namespace motes {

inline constexpr const char* default_name = "own";
inline constexpr std::size_t most_own_integrators = 1000;  ///< In a scene file.

/// Replaces its colours if one of `others` has the same.
void give_free_colors(Integrator& integrator, const std::vector<Integrator>& others);

/// The integrators of a scene, with names and colours that tell them apart.
class Roster {
public:
    /// The built-in ones.
    Roster() = default;
    explicit Roster(const Scene& scene);

    /// Returns it as it is listed: with a number after a name that is taken, and in a free colour. The
    /// reference lasts until the next call.
    const Integrator& add(const Integrator& integrator);
    /// A name as it is written comes first, then other spellings such as "RK-4", and then aliases.
    const Integrator* find(std::string_view name) const;
    /// Throws InputError if there is none.
    const Integrator& named(std::string_view name) const;
    const std::vector<Integrator>& listed() const { return listed_; }

private:
    std::vector<Integrator> given_ = Integrator::all();
    std::vector<Integrator> listed_ = given_;
};

}  // namespace motes
