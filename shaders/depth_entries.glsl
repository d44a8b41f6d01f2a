struct Entry {
    uint slot;
    uint nearness;
    uint id;
};
layout(std430, binding = 1) restrict buffer Entries { Entry entries[]; };
