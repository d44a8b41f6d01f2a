#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <vector>

#include "engine/run_state.hpp"

namespace motes {

/// SimulationOptions::sample_size thins only births. This thins what a run that goes on from another already has.
inline void thin_to_sample(RunState& run) {
    for (std::size_t system = 0; system < run.engines().size(); ++system) {
        const Selection kept = run.engine(system).plan().kept;
        if (kept.stride == 1) continue;
        std::vector<std::uint64_t> others;
        run.engine(system).particles().visit([&](const auto& particles) {
            std::copy_if(particles.id.data(), particles.id.data() + particles.count, std::back_inserter(others),
                         [&](std::uint64_t id) { return !kept.includes(id); });
        });
        if (others.empty()) continue;
        run.apply(command::Kill{system, std::make_shared<const std::vector<std::uint64_t>>(std::move(others))});
        run.engine(system).count();  // clears out the dead
    }
}

}  // namespace motes
