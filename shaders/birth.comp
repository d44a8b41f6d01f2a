// Makes part of one brood. give_birth() comes from src/gpu/shader_source.cpp.
#include "block.glsl"

layout(std430, binding = 1) readonly buffer Ranks { uint ranks[]; };
uniform uint stream;
uniform uint generator;
uniform uint first_serial;
uniform uvec2 first_id;
uniform dvec3 schedule;  // an origin in time, the births since, and the time between births
uniform float course_dt;
uniform uint free_count;
uniform uint first_fresh;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count) return;
    load_arguments();
    int slot = int(i < free_count ? word(FREE_SLOTS, int(free_count - 1u - i)) : first_fresh + i - free_count);
    precise double birth = schedule.x + (schedule.y + double(i)) * schedule.z;
    uvec2 birth_bits = unpackDouble2x32(birth);
    precise double high = packDouble2x32(uvec2(birth_bits.x & 0xe0000000u, birth_bits.y));
#ifdef COURSE
    Newborn p = give_birth(course_draws(first_serial + i), float(birth) - course_dt);
    p.lifespan = counted_lifespan(p.lifespan, course_dt);
#else
    Newborn p = give_birth(native_draws(stream, first_serial + i), float(birth));
#endif
#ifdef RANKED
    i = ranks[i];
#endif
    uint carry;
    put(ID, slot, uaddCarry(first_id.x, i, carry));
    put(ID + 1, slot, first_id.y + carry);
    START_OPTIONAL_COLUMNS(slot, p.x)
    put(POSITION, slot, p.x);
    put(VELOCITY, slot, p.v);
    put(MASS, slot, p.mass);
    put(SIZE, slot, p.size);
    put(LIFESPAN, slot, max(p.lifespan, 0.0));
    put(BIRTH, slot, float(high));
    put(BIRTH + 1, slot, float(birth - high));
    put(STYLE, slot, p.tint | generator << 24u);
}
