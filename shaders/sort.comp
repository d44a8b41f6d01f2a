// One pass of a bitonic sort from far to near. An invocation holds the 16 entries whose indices differ in the four bits
// below `top`, and so makes in registers the comparisons of four plain passes.
#include "depth_entries.glsl"

uniform uint entry_count;
uniform uint level;  // runs of 2^level entries are being merged
uniform uint top;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count) return;
    uint shift = max(top, 4u) - 4u;
    uint low_bits = (1u << shift) - 1u;
    uint first = (i & ~low_bits) << 4u | (i & low_bits);
    // A merge starts by comparing each entry with its mirror image in the run, so the upper half is taken in reverse.
    uint mirrored = top == level ? 1u << (level - 1u) : 0u;

    uint places[16];
    Entry held[16];
    for (uint j = 0u; j < 16u; ++j) {
        uint place = first | j << shift;
        places[j] = (place & mirrored) != 0u ? place ^ (mirrored - 1u) : place;
        held[j] = Entry(0u, 0xffffffffu, 0xffffffffu);
        if (places[j] < entry_count) held[j] = entries[places[j]];
    }
    for (uint bit = 4u; bit-- > 0u;) {
        for (uint pair = 0u; pair < 8u; ++pair) {
            uint j = (pair >> bit << bit) + pair;
            uint k = j + (1u << bit);
            Entry a = held[j];
            Entry b = held[k];
            bool a_is_nearer = a.nearness > b.nearness || (a.nearness == b.nearness && a.id > b.id);
            if (shift + bit < top && a_is_nearer == (places[j] < places[k])) {
                held[j] = b;
                held[k] = a;
            }
        }
    }
    for (uint j = 0u; j < 16u; ++j) {
        if (places[j] < entry_count) entries[places[j]] = held[j];
    }
}
