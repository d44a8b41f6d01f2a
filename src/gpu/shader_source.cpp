#include "gpu/shader_source.hpp"

#include <fmt/format.h>

#include <bit>

#include "forces/formula_force.hpp"
#include "gpu/block.hpp"
#include "model/part_type.hpp"

namespace motes {
namespace {

std::string literal(double value) {
    const auto single = static_cast<float>(value);
    return std::isfinite(single) ? fmt::format("({:.9e})", single)
                                 : fmt::format("uintBitsToFloat({}u)", std::bit_cast<std::uint32_t>(single));
}

std::string operation(Op op, const std::string& a, const std::string& b) {
    static const std::map<Op, std::string_view> forms{{Op::add, "{0} + {1}"},
                                                      {Op::subtract, "{0} - {1}"},
                                                      {Op::multiply, "{0} * {1}"},
                                                      {Op::divide, "{0} / {1}"},
                                                      {Op::pow, "signed_power({0}, {1})"},
                                                      {Op::min, "min({0}, {1})"},
                                                      {Op::max, "max({0}, {1})"},
                                                      {Op::less, "float({0} < {1})"},
                                                      {Op::atan2, "angle_of({0}, {1})"},
                                                      {Op::sqrt, "sqrt({0})"},
                                                      {Op::abs, "abs({0})"},
                                                      {Op::floor, "floor({0})"},
                                                      {Op::sin, "turned_sine({0}, 0)"},
                                                      {Op::cos, "turned_sine({0}, 1)"},
                                                      {Op::exp, "exp({0})"},
                                                      {Op::log, "log({0})"},
                                                      {Op::tanh, "hyperbolic_tangent({0})"}};
    return fmt::format(fmt::runtime(forms.at(op)), a, b);
}

class Assembler {
public:
    ShaderSource source;

    void line(const std::string& text) { source.preamble += text + "\n"; }
    void define(std::string_view name, bool condition) {
        if (condition) line(fmt::format("#define {}", name));
    }

    std::size_t place(std::span<const double> numbers) {
        const std::size_t at = source.numbers.size();
        source.numbers.insert(source.numbers.end(), numbers.begin(), numbers.end());
        return at;
    }

    /// The name of a variable that holds this number. A software renderer would read it anew in each round of a loop.
    std::string argument(std::size_t at, bool is_vector = false) {
        line(fmt::format("{0} argument{1} = {0}(0.0);", is_vector ? "vec3" : "float", at));
        loads_ += fmt::format("argument{0} = {1}({0});\n", at, is_vector ? "vector_at" : "number");
        return fmt::format("argument{}", at);
    }

    ShaderSource finish() {
        line(fmt::format("void load_arguments() {{\n{}}}", loads_));
        return source;
    }

    /// ", first, second, ..." for the parameters of one group.
    std::string arguments(const Settings& settings, std::string_view group = {}) {
        std::size_t at = place(settings.arguments(group));
        std::string text;
        for (const Parameter& parameter : settings.schema().parameters) {
            if (parameter.group != group) continue;
            const bool is_vector = parameter.kind == Kind::vector || parameter.kind == Kind::direction;
            // A default of 0 or infinity leaves a feature off. Written out, it lets the compiler drop that branch.
            const float value = source.numbers[at];
            const bool is_off = group.empty() && parameter.kind == Kind::real && (value == 0 || std::isinf(value)) &&
                                settings.get(parameter.name) == parameter.initial;
            text += ", " + (is_off ? literal(value) : argument(at, is_vector));
            at += is_vector ? 3 : 1;
        }
        return text;
    }

    /// Defines NAME_force, and NAME_potential if it has one. Only the parsed graph is read, never the user's text.
    void add_formula(const std::string& name, const ForceField& force) {
        static const std::array<std::string, 10> inputs{"p.x.x", "p.x.y",  "p.x.z",  "p.v.x", "p.v.y",
                                                        "p.v.z", "p.time", "p.mass", "p.age", "p.size"};
        const auto [graph, roots] = simplified(parse_formulas(force));
        const std::size_t first_parameter = place(parameter_values(force));
        const std::vector<int> uses = graph.uses(roots);
        std::string body;
        for (NodeId id = 0; id < graph.size(); ++id) {
            const Node& node = graph[id];
            if (uses[id] == 0) continue;
            body += fmt::format("float n{} = {};\n", id,
                                node.op == Op::constant ? literal(node.value)
                                : node.op == Op::input  ? inputs.at(node.index())
                                : node.op == Op::parameter
                                    ? argument(first_parameter + node.index())
                                    : operation(node.op, fmt::format("n{}", node.a), fmt::format("n{}", node.b)));
        }
        line(fmt::format("vec3 {}_force(Particle p) {{\n{}return vec3(n{}, n{}, n{});\n}}", name, body, roots[0],
                         roots[1], roots[2]));
        if (roots.size() > 3)
            line(fmt::format("float {}_potential(Particle p) {{\n{}return n{};\n}}", name, body, roots[3]));
    }

    void add_forces(std::span<const PreparedForce> forces) {
        std::string accelerations;
        std::string potentials;
        for (std::size_t i = 0; i < forces.size(); ++i) {
            const auto& [force, traits, weight, dt] = forces[i];
            const bool typed = force->part_type().about.typed_formulas;
            const std::string name = typed ? fmt::format("formula{}", i) : force->type();
            if (typed) add_formula(name, *force);
            const std::string rest = typed ? "" : arguments(*force);
            const std::size_t at = place(weight);
            const std::string factor = weight.empty() ? "1.0"
                                                      : fmt::format(
                                                            "force_weight(p, number({0}), number({0} + 1), "
                                                            "shape_at({0} + 2), shape_at({0} + 2 + SHAPE_NUMBERS))",
                                                            at);
            accelerations +=
                fmt::format("sum {} weighted({}_force(p{}), {});\n", i == 0 ? "=" : "+=", name, rest, factor);
            if (traits.has_potential) potentials += fmt::format("sum += {}_potential(p{}) * {};\n", name, rest, factor);
        }
        line(fmt::format("vec3 acceleration_of(Particle p) {{\nvec3 sum = vec3(0.0);\n{}return sum;\n}}",
                         accelerations));
        line(fmt::format("float potential_of(Particle p) {{\nfloat sum = 0.0;\n{}return sum;\n}}", potentials));
    }

    void add_stage(const Stage& stage) {
        const auto sum = [](const std::vector<double>& weights) {
            std::string text;
            for (std::size_t j = 0; j < weights.size(); ++j) {
                if (weights[j] != 0)
                    text += fmt::format("{}{} * a{}", text.empty() ? "" : " + ", literal(weights[j]), j);
            }
            return text.empty() ? "vec3(0.0)" : text;
        };
        line(
            fmt::format("q.x = p.x + h * ({0} * p.v + h * ({1}));\nq.v = p.v + h * ({2});\nq.time = p.time + h * "
                        "{0};\nq.age = p.age + h * {0};",
                        literal(stage.time), sum(stage.position), sum(stage.velocity)));
    }

    void add_integrator(const Tableau& tableau) {
        line("Particle integrate(Particle p, float h) {\nParticle q = p;");
        for (std::size_t s = 0; s < tableau.stages.size(); ++s) {
            if (s > 0 || tableau.stages[s].time != 0) add_stage(tableau.stages[s]);
            line(fmt::format("vec3 a{} = acceleration_of(q);", s));
        }
        add_stage(tableau.result);
        line("return q;\n}");
    }

    /// As a macro, since step.comp defines the passes further on.
    void add_corrections(std::span<const Correction> passes, const Arguments& values) {
        static const std::map<Correction::Kind, std::string> calls{{Correction::keep_energy, "keep_energy(q);"},
                                                                   {Correction::collide, "meet_colliders(p, q, h);"},
                                                                   {Correction::limit_rebounds, "limit_rebounds(q);"},
                                                                   {Correction::record_energy, "record_energy(q);"}};
        std::string text;
        for (const Correction& pass : passes) {
            if (pass.kind == Correction::constrain) {
                const Constraint& constraint = values.constraints[pass.constraint];
                text += fmt::format(" q = {}_constraint(q{});", constraint.type(), arguments(constraint));
            } else {
                text += " " + calls.at(pass.kind);
            }
        }
        line("#define CORRECTIONS" + text);
    }

private:
    std::string loads_;
};

int shape_kinds_of(const Plan& plan) {
    int kinds = shape_kinds_in(plan.arguments.colliders);
    for (const Force& force : plan.system().forces) {
        for (const std::optional<Shape>& shape : {force->region, force->exclude})
            kinds |= shape ? 1 << solid_of(*shape).kind : 0;
    }
    return kinds;
}

Assembler start(const OptionalColumns& optional, int shape_kinds) {
    Assembler assembler;
    assembler.line(fmt::format("#define SHAPE_KINDS {}", shape_kinds));
    assembler.line(BlockLayout{optional}.defines() + "#include \"prelude.glsl\"");
    return assembler;
}

}  // namespace

ShaderSource step_source(const Plan& plan, const Arguments& arguments) {
    Assembler assembler = start(plan.optional, shape_kinds_of(plan));
    const Numbers& colliders = arguments.colliders;
    assembler.place(colliders);
    assembler.define(fmt::format("COLLIDERS {}", colliders.size() / collider_numbers), !colliders.empty());
    assembler.define("CONSERVE_ENERGY", plan.conserves_energy());
    assembler.define("HAS_PINS", plan.has_pins);
    assembler.add_forces(arguments.forces);
    assembler.add_integrator(plan.tableau);
    assembler.add_corrections(plan.corrections, arguments);
    return assembler.finish();
}

ShaderSource birth_source(const Generator& generator, const OptionalColumns& optional) {
    Assembler assembler = start(optional, 0);
    assembler.define("COURSE", generator.follows_course());
    std::string site = fmt::format("{}_site(d, time{})", generator.type(), assembler.arguments(generator));
    if (const auto rotation = pack_rotation(generator)) {
        site = fmt::format("turned({0}, vector_at({1}), vector_at({1} + 3), vector_at({1} + 6))", site,
                           assembler.place(*rotation));
    }
    assembler.line(fmt::format("Newborn give_birth(Draws d, float time) {{ return newborn(d, {}{}); }}", site,
                               assembler.arguments(generator, "birth")));
    return assembler.finish();
}

}  // namespace motes
