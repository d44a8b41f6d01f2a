#include <fmt/format.h>

#include "io/formats.hpp"
#include "platform/memory.hpp"

namespace motes {
namespace {

/// The arrays of a VTU file, whose XML must give every offset before the first byte of data.
class Arrays {
public:
    explicit Arrays(OutputFile& file) : file_(file) {}

    /// Returns its XML element.
    std::string add(std::string_view name, std::string_view type, int components, std::uint64_t bytes,
                    std::function<void()> write) {
        const std::uint64_t offset = std::exchange(end_, end_ + sizeof bytes + bytes);
        arrays_.emplace_back(bytes, std::move(write));
        return fmt::format("<DataArray Name=\"{}\" type=\"{}\"{} format=\"appended\" offset=\"{}\"/>\n", name, type,
                           components > 1 ? fmt::format(" NumberOfComponents=\"{}\"", components) : "", offset);
    }

    /// An array of value(0), ..., value(count - 1).
    template <class Value>
    std::string add_computed(std::string_view name, std::string_view type, std::size_t count, Value value) {
        using Element = decltype(value(0));
        return add(name, type, 1, count * sizeof(Element), [this, count, value] {
            std::vector<Element> buffer(std::min<std::size_t>(count, 65536));
            for (std::size_t first = 0; first < count; first += buffer.size()) {
                const std::size_t length = std::min(buffer.size(), count - first);
                for (std::size_t i = 0; i < length; ++i) buffer[i] = value(first + i);
                file_.write({reinterpret_cast<const char*>(buffer.data()), length * sizeof(Element)});
            }
        });
    }

    void write_data() const {
        for (const auto& [bytes, write] : arrays_) {
            file_.write({reinterpret_cast<const char*>(&bytes), sizeof bytes});
            write();
        }
    }

private:
    OutputFile& file_;
    std::vector<std::pair<std::uint64_t, std::function<void()>>> arrays_;
    std::uint64_t end_ = 0;
};

}  // namespace

void write_vtu(OutputFile& file, const Simulation& simulation) {
    const std::size_t points = simulation.particle_count();
    const auto springs = all_springs(simulation);
    const bool in_float = simulation.scene().keys().precision == "float";
    const std::string_view real = in_float ? "Float32" : "Float64";
    const std::size_t real_bytes = in_float ? 4 : 8;
    // Each array is a pass over the particles, so a GPU's are fetched once if the machine can well spare the room.
    for (std::size_t system = 0; system < simulation.scene().systems.size(); ++system) {
        Engine& engine = simulation.engine(system);
        if (engine.on_gpu() && memory_allows(2 * static_cast<double>(engine.bytes()))) engine.particles();
    }
    const ExportedFrame frame(simulation);
    Arrays arrays(file);
    const auto add = [&](std::string_view name, std::string_view type, int components, std::size_t bytes, auto value,
                         const ShownColumns& columns = {}) {
        return arrays.add(name, type, components, points * components * bytes, [&, components, bytes, value, columns] {
            write_particles(file, frame, columns, components * bytes,
                            [&](const auto& p, std::size_t i, char*& cursor) { put_binary(cursor, value(p, i)); });
        });
    };
    const auto add_column = [&](const ShownColumn& column) {
        const auto one = [](const auto& p, std::size_t i) { return p.numbers[0][i]; };
        const auto three = [](const auto& p, std::size_t i) {
            return std::array{p.numbers[0][i], p.numbers[1][i], p.numbers[2][i]};
        };
        return column.width == 1 ? add(column.label, real, 1, real_bytes, one, {column})
                                 : add(column.label, real, 3, real_bytes, three, {column});
    };
    const ShownColumns columns = exported_columns(simulation, ColumnInfo::Files::binary);

    // The XML lists the arrays from last to first. meshio finds each by its offset while it rewrites the offsets, and
    // in the usual order it can meet one that it has rewritten.
    std::string xml = "</Points>\n</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_";
    const auto prepend = [&](const std::string& text) { xml.insert(0, text); };
    const auto prepend_columns = [&](std::size_t width) {
        for (const ShownColumn& column : std::span(columns).subspan(1)) {
            if (column.width == width) prepend(add_column(column));
        }
    };
    prepend(add_column(columns.front()));
    prepend("</PointData>\n<Points>\n");
    prepend_columns(3);
    prepend(add("id", "UInt64", 1, 8, [](const auto& p, std::size_t i) { return p.id[i]; }));
    prepend(add("system", "UInt32", 1, 4, [](const auto& p, std::size_t) { return p.system; }));
    prepend_columns(1);
    prepend(add("color", "UInt8", 3, 1, [](const auto& p, std::size_t i) { return p.color_bytes(i); }));

    // A vertex cell for each particle, then a line for each spring.
    constexpr std::uint8_t vertex = 1;
    constexpr std::uint8_t line = 3;
    prepend("</Cells>\n<PointData>\n");
    prepend(arrays.add_computed("connectivity", "Int32", points + 2 * springs.size(), [&](std::size_t i) {
        return i < points ? static_cast<std::uint32_t>(i) : springs[(i - points) / 2][(i - points) % 2];
    }));
    prepend(arrays.add_computed("offsets", "Int32", points + springs.size(), [&](std::size_t i) {
        return static_cast<std::uint32_t>(i < points ? i + 1 : points + 2 * (i + 1 - points));
    }));
    prepend(arrays.add_computed("types", "UInt8", points + springs.size(),
                                [&](std::size_t i) { return i < points ? vertex : line; }));
    file.write(fmt::format(
        "<?xml version=\"1.0\"?>\n<!-- Motes -->\n"
        "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
        "<UnstructuredGrid>\n<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<Cells>\n{}",
        points, points + springs.size(), xml));
    arrays.write_data();
    file.write("\n</AppendedData>\n</VTKFile>\n");
}

}  // namespace motes
