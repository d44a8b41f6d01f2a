#pragma once

// All of the library that needs no graphics. Windows and pictures are in motes/viewer.hpp.
#include "motes/checkpoint.hpp"
#include "motes/compare.hpp"
#include "motes/export.hpp"
#include "motes/limits.hpp"
#include "motes/neighbours.hpp"
#include "motes/race.hpp"
#include "motes/run.hpp"
#include "motes/scene_file.hpp"
#include "motes/surroundings.hpp"
#include "motes/timeline.hpp"
