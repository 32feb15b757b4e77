import TactusGraphics
import TactusUI

/// One option of a picker, a segmented control or a tab bar. A string literal gives both the id and the title.
public struct Choice: Equatable, Sendable, ExpressibleByStringLiteral {
    /// The last part of the option's view id.
    public var id: String
    /// The visible and spoken name.
    public var title: String
    /// The second line of a picker's row. A segmented control only speaks it.
    public var subtitle: String?
    /// The icon, which a segmented control does not show.
    public var icon: Icon?

    /// Creates an option.
    public init(_ id: String, _ title: String, subtitle: String? = nil, icon: Icon? = nil) {
        self.id = id
        self.title = title
        self.subtitle = subtitle
        self.icon = icon
    }

    /// Creates an option whose id and title are both `value`.
    public init(stringLiteral value: String) { self.init(value, value) }
}
