#pragma once

namespace motes {

/// `automatic` takes a hardware GPU for each system that fits it and is faster there. `gpu` refuses the others, and
/// also accepts a software renderer.
enum class BackendChoice { automatic, cpu, gpu };

}  // namespace motes
