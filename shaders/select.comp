// Copies the particles that pass a Filter (src/gpu/block_reader.hpp) to rows, to be read back.
#include "block.glsl"

layout(std430, binding = 1) restrict buffer Rows {
    uint found;
    uint rows[];
};
uniform uint room;
uniform uint stride_bits;
uniform uvec2 first_id;
uniform uvec2 last_id;
uniform mat4 to_cone;

bool is_below(uvec2 a, uvec2 b) { return a.y < b.y || (a.y == b.y && a.x < b.x); }

// As Selection::includes().
bool is_sampled(uvec2 id) {
    uint run = id.x >> stride_bits | id.y << 1u << (31u - stride_bits);
    return ((id.x ^ (run * 0x9e3779b9u) >> 8u) & ((1u << stride_bits) - 1u)) == 0u;
}

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    int slot = int(gl_GlobalInvocationID.x);
    uvec2 id = uvec2(word(ID, slot), word(ID + 1, slot));
    if (is_below(id, first_id) || is_below(last_id, id) || !is_sampled(id) || value_at(LIFESPAN, slot) == FREE) return;
    if (to_cone != mat4(0.0)) {
        vec4 cone = to_cone * vec4(vector_at(POSITION, slot), 1.0);
        if (length(cone.xy) > cone.z * value_at(SIZE, slot) + cone.w) return;
    }
    uint place = atomicAdd(found, 1u);
    if (place >= room) return;
    for (int i = 0; i < WORDS; ++i) rows[int(place) * WORDS + i] = word(i, slot);
}
