/// A conformance that gives each view `bind(_:)`, with a parameter of its own type.
@MainActor @preconcurrency
public protocol Bindable: AnyObject {}

extension View: Bindable {}

extension Bindable where Self: View {
    /// Calls `update` with the view now, and again after each call of ``View/updateProperties()``.
    ///
    /// The view retains `update`, so capture any of its ancestors weakly.
    @discardableResult
    public func bind(_ update: @escaping (Self) -> Void) -> Self {
        bindings.append { [unowned self] in update(self) }
        trackReads(in: .properties) { update(self) }
        return self
    }
}
