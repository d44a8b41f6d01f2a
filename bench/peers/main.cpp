#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>

#include "peers.hpp"

int main(int argc, char** argv) {
    using namespace peers;
    const std::map<std::string_view, Result (*)(std::size_t, int)> all{
        {"odeint", stars_odeint}, {"objects", stars_objects}, {"eigen", sheet_eigen}};
    const auto peer = argc == 4 ? all.find(argv[1]) : all.end();
    if (peer == all.end()) return std::fputs("usage: motes_peers NAME SIZE STEPS\n", stderr), 2;
    const Result result = peer->second(std::atol(argv[2]), std::atoi(argv[3]));
    std::printf("{\"seconds\": %.9f, \"hash\": \"y=%.5f\"}\n", result.seconds, result.checksum);
}
