#include "particles/shown_columns.hpp"

namespace motes {
namespace {

template <class Test>
ShownColumns columns_where(const OptionalColumns& optional, const Test& test) {
    ShownColumns columns;
    const Particles<float> types;
    list_columns(
        [&](const ColumnInfo& info, bool asked_for, const auto& column) {
            if (test(info, info.is_present(asked_for))) columns.push_back({info, axes_of(column).size()});
        },
        optional, types);
    return columns;
}

}  // namespace

ShownColumns columns_in_python() {
    return columns_where({}, [](const ColumnInfo& info, bool /*present*/) { return !info.array.empty(); });
}

ShownColumns columns_in_files(ColumnInfo::Files kind, const OptionalColumns& optional) {
    return columns_where(optional, [&](const ColumnInfo& info, bool present) { return present && info.files >= kind; });
}

std::vector<std::string> axis_labels(const ShownColumns& columns) {
    std::vector<std::string> labels;
    for (const ShownColumn& column : columns) {
        for (std::size_t axis = 0; axis < column.width; ++axis)
            labels.push_back(column.width == 1 ? std::string(column.label) : std::string(column.prefix) + "xyz"[axis]);
    }
    return labels;
}

template <class T>
std::vector<const T*> arrays_of(const ShownColumns& columns, const Particles<T>& particles, double time,
                                std::size_t first, std::size_t count, Column<T>& scratch) {
    scratch.resize(2 * count);
    T* const ages = scratch.data();
    T* const zeros = scratch.data() + count;
    std::vector<const T*> arrays;
    const auto add = [&](const ColumnInfo& info, bool asked_for, const auto& column) {
        if (std::ranges::find(columns, info.name, &ColumnInfo::name) == columns.end()) return;
        for (const auto& array : axes_of(column)) {
            if (!info.is_present(asked_for)) {
                std::fill_n(zeros, count, T{0});
                arrays.push_back(zeros);
            } else if (info.name == "birth") {
                const double* birth = particles.birth.data() + first;
                for (std::size_t i = 0; i < count; ++i) ages[i] = static_cast<T>(std::max(time - birth[i], 0.0));
                arrays.push_back(ages);
            } else if constexpr (std::is_same_v<decltype(array.data()), const T*>) {
                arrays.push_back(array.data() + first);
            }
        }
    };
    list_columns(add, particles.optional, particles);
    return arrays;
}

template std::vector<const float*> arrays_of(const ShownColumns&, const Particles<float>&, double, std::size_t,
                                             std::size_t, Column<float>&);
template std::vector<const double*> arrays_of(const ShownColumns&, const Particles<double>&, double, std::size_t,
                                              std::size_t, Column<double>&);

}  // namespace motes
