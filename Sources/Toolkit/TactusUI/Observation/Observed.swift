/// A property whose changes update the views that have read it.
///
/// A view subscribes by reading the property in `draw(on:)`, `layoutSubviews()`, `sizeThatFits(_:)`,
/// `updateProperties()` or a closure given to `bind(_:)`. A change repeats only that step, before the next frame.
///
///     @MainActor final class Weather { @Observed var temperature = 0 }
///     let label = Label { "\(weather.temperature) °C" }
@MainActor @propertyWrapper
public final class Observed<Value> {
    private var value: Value
    private let isEqual: (Value, Value) -> Bool
    private var readers = ReaderSet()

    /// Creates a property that updates its readers on every assignment.
    public init(wrappedValue: Value) {
        value = wrappedValue
        isEqual = { _, _ in false }
    }

    /// Creates a property that updates its readers when it is assigned a different value.
    public init(wrappedValue: Value) where Value: Equatable {
        value = wrappedValue
        isEqual = { $0 == $1 }
    }

    /// The current value.
    public var wrappedValue: Value {
        get {
            readers.addCurrentReader()
            return value
        }
        set {
            let isUnchanged = isEqual(value, newValue)
            value = newValue
            if !isUnchanged { readers.invalidateAll() }
        }
    }
}
