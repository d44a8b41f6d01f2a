// One pass of a bitonic sort of (slot, depth) pairs from far to near; or, with `run` 0, the pairs themselves.
#include "block.glsl"

layout(std430, binding = 1) restrict buffer Pairs { uvec2 pairs[]; };
uniform vec3 toward_camera;
uniform uint used;
uniform uint run;
uniform uint gap;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count) return;
    if (run == 0u) {
        uint height = i < used ? floatBitsToUint(dot(vector_at(POSITION, int(i)), toward_camera)) : 0u;
        // As whole numbers in the order of the floats, with the padding last.
        uint key = min(height >= 0x80000000u ? ~height : height | 0x80000000u, 0xfffffffeu);
        pairs[i] = uvec2(i, i < used ? key : 0xffffffffu);
        return;
    }
    uint low = 2u * i - (i & (gap - 1u));
    uvec2 a = pairs[low];
    uvec2 b = pairs[low + gap];
    bool a_is_nearer = a.y > b.y;
    if (a.y == b.y && a.y != 0xffffffffu) a_is_nearer = word(ID, int(a.x)) > word(ID, int(b.x));
    if (a_is_nearer != ((low & run) == 0u)) return;
    pairs[low] = b;
    pairs[low + gap] = a;
}
