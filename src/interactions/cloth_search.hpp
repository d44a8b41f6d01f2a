#pragma once

#include "interactions/cloth_touch.hpp"

namespace motes {

/// Cloths and colliders in one substep. Nodes are not wrapped by the periodic box, so that each cloth is in one piece.
struct Drapery {
    std::vector<Node> nodes;
    std::vector<Sheet> sheets;
    std::vector<Obstacle> obstacles;
    Vec3 sides{0};             ///< Of the periodic box.
    std::vector<Vec3> shifts;  ///< What has been added to the place of each of the sheets' nodes.
    std::vector<Vec3> images;  ///< Each of those once.
};

/// How far a cloth's surface stays from a collider that bulges, at least, in m.
inline double least_clearance(const Sheet& sheet) { return std::min(sheet.radius, 0.07 * sheet.narrowest); }

/// Goes through the features that may meet, in an order that the threads do not change.
class ClothSearch {
public:
    enum Aim { touches, breaches };

    /// Appends what it finds, with the colliders last. Throws RunError if that is too much.
    void run(Drapery& drapery, Aim aim, int threads, std::vector<Touch>& found);

private:
    class Descent;
    struct Task {
        const Sheet* sheet;
        const Sheet* other;
        Vec3 shift;
        const Sheet::Patch* a;
        const Sheet::Patch* b;
    };

    std::vector<Task> tasks_;
    std::vector<std::vector<Touch>> found_;  ///< By a run of tasks.
};

}  // namespace motes
