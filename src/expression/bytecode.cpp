#include "expression/bytecode.hpp"

#include <optional>

namespace motes {
namespace {

class Compiler {
public:
    explicit Compiler(const Formulas& formulas)
        : graph_(formulas.graph), uses_(graph_.uses(formulas.roots)), homes_(graph_.size()) {
        for (NodeId id = 0; id < graph_.size(); ++id) {
            if (graph_[id].op == Op::input)
                homes_[id] = {Operand::input, static_cast<std::uint32_t>(graph_[id].index())};
            if (graph_[id].op != Op::constant) continue;
            homes_[id] = {Operand::constant, static_cast<std::uint32_t>(bytecode.constants.size())};
            bytecode.constants.push_back(graph_[id].value);
        }
        for (std::uint32_t axis = 0; axis < formulas.roots.size(); ++axis) {
            accumulate(formulas.roots[axis]);
            emit(Op::output, {Operand::slot, axis});
        }
    }

    Bytecode bytecode;

private:
    void emit(Op op, Operand a = {}, Operand b = {}) {
        bytecode.instructions.push_back({op, a, b});
        if (op != Op::store) in_accumulator_.reset();
    }

    void save(NodeId id) {
        homes_[id] = {Operand::slot, bytecode.slots++};
        emit(Op::store, *homes_[id]);
    }

    /// Where the node's value is in memory, working it out first if need be.
    Operand operand(NodeId id) {
        if (!homes_[id]) accumulate(id);
        if (!homes_[id]) save(id);
        return *homes_[id];
    }

    /// Whether its only user can do the operation as part of its own.
    bool folds(NodeId id, Op op) const { return graph_[id].op == op && uses_[id] == 1 && !homes_[id]; }

    /// A product of two inputs is quicker to work out again, inside each sum, than to save and load.
    bool folds_product(NodeId id) const {
        const Node& node = graph_[id];
        const bool of_inputs =
            node.op == Op::multiply && graph_[node.a].op == Op::input && graph_[node.b].op == Op::input;
        return of_inputs || folds(id, Op::multiply);
    }

    void accumulate(NodeId id) {
        if (in_accumulator_ == id) return;
        if (homes_[id]) {
            emit(Op::load, *homes_[id]);
        } else {
            compute(graph_[id]);
            if (uses_[id] > 1) save(id);
        }
        in_accumulator_ = id;
    }

    void compute(Node node) {
        const bool commutes = node.op == Op::add || node.op == Op::multiply;
        if (node.operands() == 1 || (node.op == Op::multiply && node.a == node.b)) {
            accumulate(node.a);
            return emit(node.op == Op::multiply ? Op::square : node.op);
        }
        if (node.op == Op::multiply && folds(node.b, Op::sqrt) && graph_[node.b].a == node.a) {
            accumulate(node.a);
            return emit(Op::three_halves);
        }
        if (node.op == Op::add && folds_product(node.a) && !folds_product(node.b)) std::swap(node.a, node.b);
        if ((node.op == Op::add || node.op == Op::subtract) && node.a != node.b && folds_product(node.b)) {
            const Operand first = operand(graph_[node.b].a);
            const Operand second = operand(graph_[node.b].b);
            accumulate(node.a);
            return emit(node.op == Op::add ? Op::add_product : Op::subtract_product, first, second);
        }
        if (homes_[node.a] && !homes_[node.b] && (commutes || node.op == Op::subtract || node.op == Op::divide)) {
            std::swap(node.a, node.b);
            if (!commutes) node.op = node.op == Op::subtract ? Op::subtract_from : Op::divide_into;
        }
        const Operand right = operand(node.b);
        accumulate(node.a);
        emit(node.op, right);
    }

    const Graph& graph_;
    std::vector<int> uses_;
    std::vector<std::optional<Operand>> homes_;
    std::optional<NodeId> in_accumulator_;
};

}  // namespace

Bytecode compile(const Formulas& formulas) { return Compiler(formulas).bytecode; }

}  // namespace motes
