// Copies the particles of a Selection (src/core/selection.hpp) to a small block, to be read back.
#include "block.glsl"

layout(std430, binding = 1) buffer Counter { uint selected_count; };
layout(std430, binding = 2) writeonly buffer Selected { uint selected[]; };
uniform uint selected_capacity;
uniform uint stride_bits;
uniform uvec2 only;

bool includes(uvec2 id) {
    if (only.y != 0xffffffffu) return id == only;
    uint run = id.x >> stride_bits | id.y << (32u - stride_bits);
    return ((id.x ^ (run * 0x9e3779b9u) >> 8u) & ((1u << stride_bits) - 1u)) == 0u;
}

void main() {
    int slot = int(gl_GlobalInvocationID.x);
    if (gl_GlobalInvocationID.x >= count || !includes(uvec2(word(ID, slot), word(ID + 1, slot)))) return;
    if (value_at(LIFESPAN, slot) == FREE) return;
    uint place = atomicAdd(selected_count, 1u);
    if (place >= selected_capacity) return;
    for (int column = 0; column < COLUMNS; ++column) selected[uint(column) * selected_capacity + place] = word(column, slot);
}
