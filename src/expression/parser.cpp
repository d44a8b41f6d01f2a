#include "expression/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numbers>

#include "motes/limits.hpp"

namespace motes {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_name_part(char c) { return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/// A function is one operation, or is defined in the formula language itself over the arguments a, b and c.
struct Function {
    std::string_view name;
    std::size_t arguments;
    Op op = Op::constant;
    std::string_view definition = {};
};

constexpr std::array<Function, 26> functions{{
    {"sqrt", 1, Op::sqrt},
    {"abs", 1, Op::abs},
    {"floor", 1, Op::floor},
    {"sin", 1, Op::sin},
    {"cos", 1, Op::cos},
    {"exp", 1, Op::exp},
    {"log", 1, Op::log},
    {"tanh", 1, Op::tanh},
    {"pow", 2, Op::pow},
    {"min", 2, Op::min},
    {"max", 2, Op::max},
    {"atan2", 2, Op::atan2},
    {"less", 2, Op::less},
    {"tan", 1, {}, "sin(a) / cos(a)"},
    {"atan", 1, {}, "atan2(a, 1)"},
    {"asin", 1, {}, "atan2(a, sqrt((1 - a) * (1 + a)))"},
    {"acos", 1, {}, "atan2(sqrt((1 - a) * (1 + a)), a)"},
    {"cosh", 1, {}, "(exp(a) + exp(-a)) / 2"},
    {"sinh", 1, {}, "tanh(a) * cosh(a)"},
    {"log10", 1, {}, "log(a) / log(10)"},
    {"ceil", 1, {}, "-floor(-a)"},
    {"sign", 1, {}, "less(0, a) - less(a, 0)"},
    {"step", 2, {}, "1 - less(b, a)"},
    {"mod", 2, {}, "a - b * floor(a / b)"},
    {"hypot", 2, {}, "sqrt(a * a + b * b)"},
    {"clamp", 3, {}, "min(max(a, b), c)"},
}};

/// As textbooks, C and NumPy spell them. A parameter may take one of these names.
constexpr std::array<Function, 13> other_spellings{{
    {"ln", 1, Op::log},
    {"log2", 1, {}, "log(a) / log(2)"},
    {"fabs", 1, Op::abs},
    {"sgn", 1, {}, "sign(a)"},
    {"ceiling", 1, {}, "ceil(a)"},
    {"arcsin", 1, {}, "asin(a)"},
    {"arccos", 1, {}, "acos(a)"},
    {"arctan", 1, {}, "atan(a)"},
    {"arctan2", 2, Op::atan2},
    {"power", 2, Op::pow},
    {"minimum", 2, Op::min},
    {"maximum", 2, Op::max},
    {"clip", 3, {}, "clamp(a, b, c)"},
}};

/// sum = product (("+" | "-") product)*;  product = signed (("*" | "/") signed)*;
/// signed = ("+" | "-") signed | atom ("^" signed)?;  atom = number | name | name "(" sum ("," sum)* ")" | "(" sum ")"
class Parser {
public:
    Parser(std::string_view text, const Scope& scope, Graph& graph) : text_(text), scope_(scope), graph_(graph) {}

    NodeId whole() {
        const NodeId root = sum();
        if (peek() == ')') fail("this ')' closes nothing");
        if (at_ < text_.size()) fail("expected one of + - * / ^");
        return root;
    }

private:
    [[noreturn]] void fail(std::string_view problem) const {
        throw InputError(fmt::format("column {}: {}", at_ + 1, problem));
    }

    char peek() {
        at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
        return at_ < text_.size() ? text_[at_] : '\0';
    }

    bool take(std::string_view token) {
        peek();
        if (!text_.substr(at_).starts_with(token)) return false;
        at_ += token.size();
        return true;
    }

    NodeId sum() {
        NodeId left = product();
        while (peek() == '+' || peek() == '-') {
            const Op op = text_[at_++] == '+' ? Op::add : Op::subtract;
            left = graph_.apply(op, left, product());
        }
        return left;
    }

    NodeId product() {
        NodeId left = signed_term();
        while (peek() == '*' || peek() == '/') {
            const Op op = text_[at_++] == '*' ? Op::multiply : Op::divide;
            left = graph_.apply(op, left, signed_term());
        }
        return left;
    }

    NodeId signed_term() {
        if (++depth_ > limits::formula_depth)
            fail(fmt::format("nested deeper than the limit of {}", limits::formula_depth));
        NodeId result = 0;
        if (take("-")) {
            const NodeId operand = signed_term();
            result = graph_.apply(Op::multiply, graph_.constant(-1), operand);
        } else if (take("+")) {
            result = signed_term();
        } else {
            result = atom();
            if (take("^") || take("**")) result = graph_.apply(Op::pow, result, signed_term());
        }
        --depth_;
        return result;
    }

    NodeId atom() {
        if (take("(")) {
            const NodeId inner = sum();
            if (!take(")")) fail("expected ')'");
            return inner;
        }
        if (is_digit(peek()) || peek() == '.') return number();
        if (!is_name_part(peek())) fail("expected a number, a name or '('");
        const std::string_view rest = text_.substr(at_);
        const std::string_view name = rest.substr(0, std::ranges::find_if_not(rest, is_name_part) - rest.begin());
        if (const auto known = scope_.find(name); known != scope_.end()) {
            at_ += name.size();
            return known->second;
        }
        const auto* function = std::ranges::find(functions, name, &Function::name);
        if (function != functions.end()) return call(*function);
        const auto* respelled = std::ranges::find(other_spellings, name, &Function::name);
        if (respelled != other_spellings.end()) return call(*respelled);
        Texts known;
        for (const auto& entry : scope_) known.push_back(entry.first);
        for (const Function& other : functions) known.emplace_back(other.name);
        fail(unknown_word("name", name, known).what());
    }

    NodeId number() {
        double value = 0;
        const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
        if (error != std::errc()) fail("this is not a number that a double can hold");
        at_ = end - text_.data();
        return graph_.constant(value);
    }

    NodeId call(const Function& function) {
        at_ += function.name.size();
        const std::string usage = fmt::format("{} takes {} argument{} in brackets", function.name, function.arguments,
                                              function.arguments > 1 ? "s" : "");
        Scope arguments;
        for (std::size_t i = 0; i < function.arguments; ++i) {
            if (!take(i == 0 ? "(" : ",")) fail(usage);
            arguments[std::string(1, static_cast<char>('a' + i))] = sum();
        }
        if (!take(")")) fail(peek() == ',' ? usage : "expected ')'");
        if (function.definition.empty()) return graph_.apply(function.op, arguments["a"], arguments["b"]);
        return Parser(function.definition, arguments, graph_).whole();
    }

    std::string_view text_;
    const Scope& scope_;
    Graph& graph_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

}  // namespace

NodeId parse_in_scope(std::string_view text, Scope scope, Graph& graph) {
    if (text.size() > limits::formula_length) {
        throw InputError(fmt::format("longer than the limit of {} characters", limits::formula_length));
    }
    scope["pi"] = graph.constant(std::numbers::pi);
    return Parser(text, scope, graph).whole();
}

NodeId parse_expression(std::string_view text, const NamedNumbers& parameters, Graph& graph) {
    Scope scope;
    double index = 0;
    for (const std::string_view name : input_names) scope[std::string(name)] = graph.leaf(Op::input, index++);
    index = 0;
    for (const auto& parameter : parameters) scope[parameter.first] = graph.leaf(Op::parameter, index++);
    return parse_in_scope(text, std::move(scope), graph);
}

void check_parameter_names(const NamedNumbers& parameters, std::span<const std::string_view> inputs) {
    for (const auto& parameter : parameters) {
        const std::string& name = parameter.first;
        if (!name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_name_part) && name != "pi" &&
            std::ranges::count(inputs, name) == 0 && std::ranges::count(functions, name, &Function::name) == 0)
            continue;
        throw InputError(
            fmt::format("a parameter cannot be called '{}': use letters, digits and _, and no built-in name", name),
            "parameters");
    }
}

}  // namespace motes
