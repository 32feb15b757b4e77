/// An evaluator of the C expression in a `Plural-Forms` header, which selects the plural form for a count.
package struct PluralRule: Sendable {
    private typealias Term = @Sendable (Int) -> Int
    private typealias Operator = (sign: String, apply: @Sendable (Int, Int) -> Int)

    /// The binary operators, from the lowest precedence to the highest.
    private static let operators: [[Operator]] = [
        [("||", { $0 != 0 || $1 != 0 ? 1 : 0 })],
        [("&&", { $0 != 0 && $1 != 0 ? 1 : 0 })],
        [("==", { $0 == $1 ? 1 : 0 }), ("!=", { $0 != $1 ? 1 : 0 })],
        [
            ("<=", { $0 <= $1 ? 1 : 0 }), (">=", { $0 >= $1 ? 1 : 0 }), ("<", { $0 < $1 ? 1 : 0 }),
            (">", { $0 > $1 ? 1 : 0 }),
        ],
        [("%", { $1 > 0 ? $0 % $1 : 0 })],
    ]

    private let term: Term

    package init?(_ expression: String) {
        var rest = expression.filter { !$0.isWhitespace }[...]
        guard let term = Self.conditional(&rest), rest.isEmpty else { return nil }
        self.term = term
    }

    package func form(for count: Int) -> Int { term(count) }

    private static func conditional(_ rest: inout Substring) -> Term? {
        guard let condition = operation(&rest, level: 0) else { return nil }
        guard take("?", from: &rest) else { return condition }
        guard let yes = conditional(&rest), take(":", from: &rest), let no = conditional(&rest) else { return nil }
        return { condition($0) != 0 ? yes($0) : no($0) }
    }

    private static func operation(_ rest: inout Substring, level: Int) -> Term? {
        guard level < operators.count else { return operand(&rest) }
        var term = operation(&rest, level: level + 1)
        while let left = term, let apply = operators[level].first(where: { take($0.sign, from: &rest) })?.apply {
            guard let right = operation(&rest, level: level + 1) else { return nil }
            term = { apply(left($0), right($0)) }
        }
        return term
    }

    private static func operand(_ rest: inout Substring) -> Term? {
        if take("n", from: &rest) { return { $0 } }
        if take("(", from: &rest) { return conditional(&rest).flatMap { take(")", from: &rest) ? $0 : nil } }
        guard let number = Int(rest.prefix(while: \.isNumber)) else { return nil }
        rest = rest.drop(while: \.isNumber)
        return { _ in number }
    }

    private static func take(_ sign: String, from rest: inout Substring) -> Bool {
        guard rest.hasPrefix(sign) else { return false }
        rest = rest.dropFirst(sign.count)
        return true
    }
}
