import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusUI
import TactusWidgets

/// The view that replaces a list that is empty, loading or failed: an icon, text, and an optional button.
package final class PlaceholderView: View {
    package struct Content: Equatable {
        /// The icon, or nil for an activity indicator.
        package let icon: Icon?
        package let title: String
        package let text: String
        /// The title of the button. An empty string hides the button.
        package let buttonTitle: String

        package init(icon: Icon?, title: String, text: String = "", buttonTitle: String = "") {
            self.icon = icon
            self.title = title
            self.text = text
            self.buttonTitle = buttonTitle
        }

        /// The content for a request that is taking noticeably long.
        package static var loading: Content { makeBusy(title: tr("One moment…")) }

        /// Returns content with an activity indicator above `title`.
        package static func makeBusy(title: String) -> Content { Content(icon: nil, title: title) }
    }

    /// The sizes of the text's font, which are tried in turn until the content fits.
    private static let fontSizes = [18.0, 16, 14, 12]

    /// The content, or `nil` to hide the view.
    package var content: Content? {
        didSet {
            isHidden = content == nil
            icon.icon = content?.icon
            icon.isHidden = content?.icon == nil
            activityIndicator.isHidden = content == nil || !icon.isHidden
            title.text = content?.title ?? ""
            text.text = content?.text ?? ""
            text.isHidden = text.text.isEmpty
            button.title = content?.buttonTitle ?? ""
            button.isHidden = button.title.isEmpty
        }
    }

    package let button = TextButton().id("message.command")
    private let icon = IconView(nil, side: 56, color: Theme.dimText).collapsible(priority: 0)
    private let activityIndicator = ActivityIndicator().id("message.activity").collapsible(priority: 0)
    private let title = Label(lineLimit: 4, alignment: .center).id("message.title")
    private let text = Label(color: Theme.tertiaryText, lineLimit: 12, alignment: .center).id("message.text")
    private let column = Stack(.vertical, spacing: 8).maxSize(width: 620)

    package override init() {
        super.init()
        column.scene { [icon, activityIndicator, title, text.collapsible(priority: 1), button] }
        title.accessibility { [unowned self] in if content?.icon == .warning { $0.role = .alert } }
        hidden().padding(Insets(horizontal: 16, vertical: 4)).addSubview(column)
    }

    /// Shows what `error` says happened and what to do, and a button that calls `retry`.
    package func show(_ error: any Error, retry: @escaping () -> Void) {
        let failure = FailureText(error)
        content = Content(
            icon: .warning, title: failure.title, text: failure.advice ?? "", buttonTitle: tr("Try again"))
        button.action = retry
    }

    /// Selects the largest font with which the text and the button fit. The column then omits what still does not.
    package override func layoutSubviews() {
        let area = bounds.inset(by: padding)
        let available = Size(width: min(area.width, column.sizing.maxSize.width), height: .infinity)
        let parts: [View] = [title] + (text.text.isEmpty ? [] : [text]) + (button.isHidden ? [] : [button])
        for size in Self.fontSizes where content != nil {
            title.font = .dynamic(size: size * 1.3, weight: .bold)
            text.font = .dynamic(size: size)
            let height = parts.reduce(-column.spacing) {
                $0 + column.spacing + $1.preferredSize(within: available).height
            }
            if height <= area.height, !title.isTruncated(atWidth: available.width) { break }
        }
        super.layoutSubviews()
    }
}
