// Lists the slots of one block with their depths, for sort.comp.
#include "block.glsl"
#include "depth_entries.glsl"

uniform vec3 toward_camera;
uniform uint first_entry;
uniform uint first_slot;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count) return;
    uint height = floatBitsToUint(dot(vector_at(POSITION, int(i)), toward_camera));
    // As whole numbers in the order of the floats.
    entries[first_entry + i] = Entry(first_slot + i, height >= 0x80000000u ? ~height : height | 0x80000000u, word(ID, int(i)));
}
