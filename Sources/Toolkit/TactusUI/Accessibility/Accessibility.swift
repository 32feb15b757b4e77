/// The description of a view for a screen reader: its role, label, state and actions.
public struct Accessibility {
    /// The kind of a view, which determines how it is spoken and whether its subviews are visited.
    public enum Role: String, Sendable {
        /// A container, whose subviews are visited.
        case group
        /// A container that fills the screen. Its label is spoken when it appears.
        case page
        /// A scrolling container.
        case list
        /// A modal container. The focus stays inside the frontmost one.
        case dialog
        /// Static text.
        case text
        /// The title of a page or section.
        case heading
        /// An error or notice, which is spoken whenever it appears or changes.
        case alert
        /// A picture.
        case image
        /// A progress bar or activity indicator.
        case progress
        /// A control that runs an action.
        case button
        /// A control that is on or off.
        case toggle
        /// One of several exclusive choices.
        case option
        /// One tab of a tab bar.
        case tab
        /// A control with an adjustable value, such as a slider, stepper or wheel.
        case slider
        /// Editable text.
        case textField = "text_field"
        /// A key of an on-screen keyboard.
        case key

        var isContainer: Bool { [.group, .page, .list, .dialog].contains(self) }
    }

    /// The kind of the view.
    public var role = Role.group
    /// The name of the view. If it is nil for a view that is not a container, the text of the subviews is used.
    public var label: String?
    /// The current value as text, which is spoken after the label.
    public var value: String?
    /// The state of a toggle. For any other role, true means selected.
    public var isOn: Bool?
    /// Whether the control responds.
    public var isEnabled = true
    /// Whether the screen reader skips the view and its subviews.
    public var isHidden = false
    /// Whether the view holds a password. Its value is never spoken, and neither is a key while it is visible.
    public var isSecure = false
    /// The actions other than activation, such as those that otherwise need a swipe or a drag.
    public var actions: [AccessibilityAction] = []
    /// Closes a dialog. The screen reader calls it for the back gesture and key.
    public var dismiss: (() -> Void)?
}

/// A named action that a screen reader offers for a view.
public struct AccessibilityAction {
    /// The spoken name.
    public let name: String
    /// The closure that performs the action.
    public let handler: () -> Void

    /// Creates an action that calls `handler`.
    public init(_ name: String, handler: @escaping () -> Void) {
        self.name = name
        self.handler = handler
    }
}
