import TactusGraphics
import TactusUI

/// A command that is displayed as a row of a sheet or as a button of a dialog.
public struct Action {
    /// The last part of the control's view id.
    public let id: String
    /// The visible and spoken name.
    public let title: String
    /// The icon, which a dialog does not show.
    public let icon: Icon?
    /// Whether the action is the selected option, or a mode that is enabled.
    public var isOn: Bool
    /// Whether the action deletes something, and so has the theme's destructive colour.
    public var isDestructive: Bool
    /// Whether a title bar always puts the action in its overflow menu, and never shows it as an icon button.
    public var isMenuOnly: Bool
    /// Runs when the user chooses the action, after its sheet or dialog has been dismissed.
    public let handler: () -> Void

    /// Creates an action.
    public init(
        _ id: String, _ title: String, icon: Icon? = nil, isOn: Bool = false, isDestructive: Bool = false,
        isMenuOnly: Bool = false, handler: @escaping () -> Void = {}
    ) {
        self.id = id
        self.title = title
        self.icon = icon
        self.isOn = isOn
        self.isDestructive = isDestructive
        self.isMenuOnly = isMenuOnly
        self.handler = handler
    }
}
