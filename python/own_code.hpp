#pragma once

#include "bindings.hpp"

/// What the forces, generators, integrators and callbacks that are written in Python have in common.
namespace motes::python {

/// A Python object that may be copied and dropped without the GIL.
using SharedObject = std::shared_ptr<const py::object>;
SharedObject share(py::object object);

/// A Python object as a value: a copy is a deep one, and takes the GIL.
class CopiedObject {
public:
    explicit CopiedObject(py::object object) : object_(share(std::move(object))) {}
    CopiedObject(const CopiedObject& other);
    CopiedObject& operator=(const CopiedObject&) = delete;

    const py::object& get() const { return *object_; }

private:
    SharedObject object_;
};

/// From a list of motes.Parameter.
Schema declared_schema(std::string name, std::string help, const py::list& parameters);

/// The Python object that a part calls, or None if the part is not of this class.
template <class PythonPart, class Part>
py::object owner_of(const Part* part) {
    const auto* ours = dynamic_cast<const PythonPart*>(part);
    return ours != nullptr ? ours->owner() : py::none();
}

/// Where the library takes an exception for a fault of the user's code and goes on, this remembers Ctrl-C and
/// sys.exit().
class PendingExit {
public:
    /// Returns work(). Needs the GIL.
    template <class Work>
    auto watch(const Work& work) {
        try {
            return work();
        } catch (const py::error_already_set& error) {
            if (!error.matches(PyExc_Exception)) exit_ = std::current_exception();
            throw;
        }
    }
    void raise() const {
        if (exit_) std::rethrow_exception(exit_);
    }

private:
    std::exception_ptr exit_;
};

}  // namespace motes::python
