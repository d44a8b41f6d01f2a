// A block of particles, laid out by src/gpu/block.hpp.
#include "physics/life.glsl"

// The lifespan of a slot that holds no particle.
#define FREE -1.0

uniform int capacity;

#ifdef COMPUTE
layout(std430, binding = 0) restrict buffer Block { uint words[]; };
uint word(int column, int slot) { return words[column * capacity + slot]; }
void put(int column, int slot, uint value) { words[column * capacity + slot] = value; }
void put(int column, int slot, float value) { put(column, slot, floatBitsToUint(value)); }
void put(int column, int slot, vec3 value) {
    put(column, slot, value.x);
    put(column + 1, slot, value.y);
    put(column + 2, slot, value.z);
}
#elif defined(BLOCKS)
// Several blocks drawn as one: the high bits of a slot number its block. OpenGL 3.3 takes only a constant as the index.
uniform usamplerBuffer blocks[8];
uniform int capacities[8];
#define FROM(i) if (i < BLOCKS && slot >> SLOT_BITS == i) value = texelFetch(blocks[i], column * capacities[i] + slot - (i << SLOT_BITS)).r;
uint word(int column, int slot) {
    uint value = 0u;
    FROM(0) FROM(1) FROM(2) FROM(3) FROM(4) FROM(5) FROM(6) FROM(7)
    return value;
}
#else
uniform usamplerBuffer words;
uint word(int column, int slot) { return texelFetch(words, column * capacity + slot).r; }
#endif

float value_at(int column, int slot) { return uintBitsToFloat(word(column, slot)); }
vec3 vector_at(int column, int slot) {
    return vec3(value_at(column, slot), value_at(column + 1, slot), value_at(column + 2, slot));
}
uint generator_of(uint style) { return (style >> 24u) & 127u; }

// Times are pairs of floats. Subtracting like from like keeps an age exact however late it is.
float time_between(vec2 start, vec2 end) {
#ifdef COMPUTE
    precise
#endif
    float span = (end.x - start.x) + (end.y - start.y);
    return span;
}
vec2 birth_of(int slot) { return vec2(value_at(BIRTH, slot), value_at(BIRTH + 1, slot)); }
float age_at(vec2 time, int slot) { return time_between(birth_of(slot), time); }
