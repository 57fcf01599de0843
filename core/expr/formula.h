#pragma once

#include "core/expr/tree.h"

#include <span>

namespace ls {

/// A value as a simplified expression of the inputs' dimensions, such as `(H - 3)/2 + 1`.
///
/// Integers are kept as polynomials whose factors are symbols or opaque terms such as a quotient. Every rewrite
/// holds under truncating division, and the printed text is valid in the expression language.
class Formula {
public:
    /// No formula.
    Formula() = default;
    static Formula constant(const Number& number);
    /// A dimension, which is never negative.
    static Formula symbol(const std::string& name);
    /// Depends on the dimensions in a way that cannot be written down, or only at great length.
    static Formula unknown();

    static Formula binary(Operator op, const Formula& left, const Formula& right);
    static Formula call(std::string_view function, std::span<const Formula> arguments, bool givesFloat);
    static Formula choice(const Formula& condition, const Formula& whenTrue, const Formula& whenFalse);

    explicit operator bool() const { return body_ != nullptr; }
    bool isUnknown() const;
    /// "?" when unknown.
    std::string text() const;

    struct Body;

private:
    explicit Formula(Body body);

    std::shared_ptr<const Body> body_;
};

} // namespace ls
