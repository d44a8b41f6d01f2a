#include "interactions/spring_bands.hpp"

#include <bit>
#include <cstring>
#include <numeric>
#include <tuple>

#include "platform/abandonment.hpp"

namespace motes {
namespace {

/// One end of a spring.
struct End {
    std::int32_t offset;  ///< To the other end.
    std::uint32_t spring;

    bool operator<(const End& other) const { return std::tie(offset, spring) < std::tie(other.offset, other.spring); }
};

/// The ends of all springs in order of their packets, and where each packet's start.
struct Ends {
    Column<End> all;
    std::vector<std::uint32_t> starts;

    Ends(std::span<const Link> springs, std::size_t width) : all(2 * springs.size()) {
        std::size_t packets = 0;
        for (const Link& link : springs) packets = std::max(packets, std::max(link.first, link.second) / width + 1);
        starts.resize(packets + 1);
        for (const Link& link : springs) {
            ++starts[link.first / width];
            ++starts[link.second / width];
        }
        std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
        for (auto i = static_cast<std::uint32_t>(springs.size()); i-- > 0;) {
            if (i % 65536 == 0) stop_if_abandoned();
            const auto offset = static_cast<std::int32_t>(springs[i].second - springs[i].first);
            all[--starts[springs[i].first / width]] = {offset, i};
            all[--starts[springs[i].second / width]] = {-offset, i};
        }
    }
};

/// Appends values to a column, unless it lately had the same. The few different bands of a lattice then stay in the
/// cache.
template <class T>
class Pool {
public:
    explicit Pool(Column<T>& column) : column_(column) {}

    std::uint32_t place(std::span<const T> values) {
        const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
        std::uint32_t& known = recent_[std::hash<std::string_view>()(bytes) % recent_.size()];
        if (known != 0 && known + values.size() <= column_.size() &&
            std::memcmp(&column_[known], bytes.data(), bytes.size()) == 0)
            return known;
        known = static_cast<std::uint32_t>(column_.size());
        column_.insert(column_.end(), values.begin(), values.end());
        return known;
    }

private:
    Column<T>& column_;
    std::array<std::uint32_t, 4096> recent_{};
};

}  // namespace

template <class T>
SpringBands<T> make_bands(std::span<const Link> springs) {
    constexpr std::size_t width = packet_size<T>;
    SpringBands<T> result;
    // A band's lengths overlap its neighbours' in the lanes that it leaves empty, so the first needs some before it.
    result.lengths.assign(width, 0);
    result.strengths.assign(width, 0);
    Pool<T> strength_pool(result.strengths);
    Pool<T> length_pool(result.lengths);
    Ends ends(springs, width);
    result.first_band.push_back(0);
    for (std::size_t packet = 0; packet + 1 < ends.starts.size(); ++packet) {
        stop_if_abandoned();
        const auto last = ends.all.begin() + ends.starts[packet + 1];
        auto end = ends.all.begin() + ends.starts[packet];
        std::sort(end, last);
        while (end != last) {
            const std::int32_t offset = end->offset;
            std::array<T, 2 * width> strengths{};
            std::array<T, width> lengths{};
            std::uint32_t filled = 0;
            for (; end != last && end->offset == offset; ++end) {
                const Link& link = springs[end->spring];
                const std::size_t lane = (link.first + offset == link.second ? link.first : link.second) % width;
                if ((filled >> lane & 1U) != 0) break;
                filled |= 1U << lane;
                strengths[lane] = static_cast<T>(link.stiffness);
                strengths[width + lane] = static_cast<T>(link.damping);
                lengths[lane] = static_cast<T>(link.rest_length);
                result.damped |= link.damping > 0;
            }
            const std::uint32_t lead = std::countr_zero(filled);
            result.bands.push_back(
                {offset, strength_pool.place(strengths),
                 length_pool.place(std::span(lengths).first(std::bit_width(filled)).subspan(lead)) - lead});
        }
        result.first_band.push_back(static_cast<std::uint32_t>(result.bands.size()));
    }
    result.lengths.insert(result.lengths.end(), width, 0);
    return result;
}

template SpringBands<float> make_bands(std::span<const Link>);
template SpringBands<double> make_bands(std::span<const Link>);

}  // namespace motes
