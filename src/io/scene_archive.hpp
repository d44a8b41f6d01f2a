#pragma once

#include "model/archive.hpp"
#include "motes/scene.hpp"

/// A scene in binary, as a checkpoint holds it. Keys go by name, so a later version may add more.
namespace motes {

/// The points of a file become the generator's own. Throws InputError if a part is code.
void write_scene(Archive& archive, Scene scene);
/// Opens no file. Throws InputError unless the scene is valid.
Scene read_scene(Archive& archive);

}  // namespace motes
