#include "arrays.hpp"
#include "interactions/interaction.hpp"
#include "interactions/periodic_box.hpp"
#include "own_code.hpp"
#include "platform/parallel.hpp"
#include "platform/subnormals.hpp"

namespace motes::python {
namespace {

/// Hands out copies of a tile's columns as they are asked for, until the call that it was made for returns.
struct TileReader {
    std::function<py::object(const std::string&)> read;
    std::function<py::tuple(double)> pairs_within;

    const TileReader& while_open() const {
        if (!read) throw RunError("these particles were only lent for one call; keep their arrays instead");
        return *this;
    }
};

/// Copies into the array that `spare` holds under this name if nothing else refers to it: fresh memory costs more than
/// the copy does.
template <class T>
py::array recycled_copy(py::dict& spare, const char* name, std::span<const T* const> columns, std::size_t count,
                        int threads) {
    using Array = py::array_t<T, py::array::f_style>;
    const py::object old = spare.attr("pop")(name, py::none());
    const std::vector<py::ssize_t> shape = columns.size() == 1 ? std::vector{py::ssize_t_cast(count)}
                                                               : std::vector{py::ssize_t_cast(count), py::ssize_t{3}};
    const auto fits = [&](const Array& array) {
        return array.writeable() && std::ranges::equal(shape, std::span(array.shape(), array.ndim()));
    };
    const bool reusable = old.ref_count() == 1 && py::isinstance<Array>(old) && fits(old);
    Array array = reusable ? Array(old) : Array(shape);
    T* data = array.mutable_data();
    parallel_chunks(count, 4096, threads, [&](std::size_t first, std::size_t length) {
        for (std::size_t axis = 0; axis < columns.size(); ++axis)
            std::copy_n(columns[axis] + first, length, data + axis * count + first);
    });
    spare[name] = array;
    return array;
}

template <class T>
py::object read_column(const Tile<T>& tile, const std::string& name, py::dict spare, int threads) {
    if (name == "ids") return copy_of(tile.id, tile.count);
    if (name == "time") return py::float_(tile.count > 0 ? tile.time[0] : 0);
    const auto copy = [&](std::initializer_list<const T*> columns) {
        return recycled_copy<T>(spare, name.c_str(), columns, tile.count, threads);
    };
    if (name == "masses" || name == "sizes" || name == "ages")
        return copy({name == "masses" ? tile.mass : name == "sizes" ? tile.size : tile.age});
    const Vectors<const T>& vectors = name == "positions"    ? tile.position
                                      : name == "velocities" ? tile.velocity
                                                             : tile.rest;
    return copy({vectors.x, vectors.y, vectors.z});
}

template <class T>
void add_result(const Query<T>& query, const py::array_t<T>& result) {
    const auto values = result.template unchecked<2>();
    parallel_chunks(query.tile.count, 4096, query.threads, [&](std::size_t first, std::size_t count) {
        for (int axis = 0; axis < 3; ++axis) {
            T* __restrict out = query.result.axis(axis);
            if (!query.add && result.strides(0) == sizeof(T)) {
                std::copy_n(values.data(first, axis), count, out + first);
                continue;
            }
            for (std::size_t i = first; i < first + count; ++i) out[i] = values(i, axis) + (query.add ? out[i] : 0);
        }
    });
}

/// Calls a motes.ForceField of the package, with the whole system at once.
class PythonForceField final : public ForceField {
public:
    PythonForceField(const ForceField& settings, py::object owner, const ForceTraits& traits)
        : ForceField(settings), traits_(traits), owner_(share(std::move(owner))) {}
    explicit PythonForceField(Schema schema) : ForceField(std::move(schema)) {}

    std::unique_ptr<ForceField> clone() const override { return std::make_unique<PythonForceField>(*this); }
    ForceTraits traits() const override { return traits_; }
    py::object owner() const { return *owner_; }

    /// It has none, but learns the periodic box here, which start() is not told.
    std::unique_ptr<Interaction> interaction(const System& system) const override {
        box_ = periodic_box_of(system);
        return {};
    }
    void start(const Tile<double>& tile) override {
        const py::gil_scoped_acquire lock;
        call("start", tile, 1);
    }
    void evaluate(const Query<float>& query) const override { answer(query); }
    void evaluate(const Query<double>& query) const override { answer(query); }

private:
    template <class T>
    py::object call(const char* method, const Tile<T>& tile, int threads) const {
        const FlushSubnormals as_python_expects(false);
        const auto read = [&](const std::string& name) {
            return read_column(tile, name, owner_->attr("_spare_arrays"), threads);
        };
        const auto pairs_within = [&](double radius) {
            if (box_.use_size != Vec3(0))
                throw InputError("pairs need one periodic box for all: turn off 'use_size' in 'wrap'");
            return copy_of(
                finder_.find(Query<T>{.tile = tile, .result = {}, .threads = threads, .box = box_.sides}, radius));
        };
        const auto reader = std::make_shared<TileReader>(TileReader{read, pairs_within});
        const std::unique_ptr<TileReader, void (*)(TileReader*)> closes(reader.get(),
                                                                        [](TileReader* open) { open->read = nullptr; });
        py::dict values;
        for (const Parameter& parameter : schema().parameters)
            values[parameter.name.c_str()] = to_python(get(parameter.name));
        return owner_->attr("_call")(method, values, reader, tile.count);
    }

    template <class T>
    void answer(const Query<T>& query) const {
        const py::gil_scoped_acquire lock;
        // The package has broadcast the result to (count, 3), unless a subclass has replaced that step.
        const char* method = query.quantity == Quantity::potential ? "potential" : "acceleration";
        const py::array_t<T> result(call(method, query.tile, query.threads));
        if (result.ndim() != 2 || static_cast<std::size_t>(result.shape(0)) != query.tile.count ||
            result.shape(1) != 3) {
            throw py::value_error("an acceleration must have the shape (particles, 3)");
        }
        add_result(query, result);
    }

    ForceTraits traits_;
    SharedObject owner_;
    mutable PeriodicBox box_;
    mutable PairFinder finder_;
};

}  // namespace

void bind_forces(py::module_& module) {
    py::class_<TileReader, std::shared_ptr<TileReader>>(module, "TileReader")
        .def("__call__",
             [](const TileReader& reader, const std::string& name) { return reader.while_open().read(name); })
        .def("__call__", [](const TileReader& reader, const std::string& /*name*/, double radius) {
            return reader.while_open().pairs_within(radius);
        });
    module.def("declare_force", [](std::string name, std::string help, const py::list& parameters) {
        return Force(PythonForceField(declared_schema(std::move(name), std::move(help), parameters)));
    });
    // Only the copy that goes into a scene knows its owner, so the two do not keep each other alive.
    module.def("owned_force", [](const Force& force, const py::object& owner, bool has_potential) {
        const auto says = [&](const char* name) -> bool { return py::bool_(owner.attr(name)); };
        const ForceTraits traits{.reads_position = says("reads_position"),
                                 .reads_velocity = says("reads_velocity"),
                                 .reads_time = says("reads_time"),
                                 .reads_rest = true,
                                 .coupled = true,
                                 .has_potential = has_potential,
                                 .dissipates = says("dissipates") || !has_potential};
        return Force(PythonForceField(*force, owner, traits));
    });
    module.def("owner_of", [](const Force& force) { return owner_of<PythonForceField>(&*force); });
}

}  // namespace motes::python
