// After an edit: gives each particle its generator's new index, or ends its life if that is negative.
#include "block.glsl"

uniform int new_indices[128];

void main() {
    int slot = int(gl_GlobalInvocationID.x);
    if (gl_GlobalInvocationID.x >= count || value_at(LIFESPAN, slot) == FREE) return;
    uint style = word(STYLE, slot);
    int index = new_indices[generator_of(style)];
    if (index < 0) put(LIFESPAN, slot, 0.0);
    put(STYLE, slot, style ^ (generator_of(style) ^ uint(max(index, 0))) << 24u);
}
