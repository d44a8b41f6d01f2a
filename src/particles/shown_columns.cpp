#include "particles/shown_columns.hpp"

#include "particles/storage.hpp"

namespace motes {
namespace {

ShownColumns columns_present(const OptionalColumns& optional) {
    ShownColumns columns(sizeof(PerColumn<char>));
    std::size_t count = 0;
    const Particles<float> types;
    list_columns(
        [&](const ColumnInfo& info, bool asked_for, const auto& column) {
            if (info.is_present(asked_for)) columns[count++] = {info, axes_of(column).size()};
        },
        optional, types);
    columns.resize(count);
    return columns;
}

}  // namespace

ShownColumns columns_in_python() {
    ShownColumns columns = columns_present(all_columns());
    std::erase_if(columns, [](const ColumnInfo& info) { return info.array.empty(); });
    return columns;
}

ShownColumns columns_in_files(ColumnInfo::Files kind, const OptionalColumns& optional) {
    ShownColumns columns = columns_present(optional);
    std::erase_if(columns, [&](const ColumnInfo& info) { return info.files < kind; });
    return columns;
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
