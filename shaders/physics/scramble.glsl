// A bijection of 32 bits in which each input bit flips about half of the output bits.
bits scramble(bits h) {
    h = (h ^ (h >> 16u)) * 0x7feb352du;
    h = (h ^ (h >> 15u)) * 0x846ca68bu;
    return h ^ (h >> 16u);
}
