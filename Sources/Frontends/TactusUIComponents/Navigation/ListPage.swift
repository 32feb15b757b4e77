import TactusGraphics
import TactusUI

/// A page with a title bar and a short list, or a placeholder if the list is empty.
open class ListPage: Page {
    package let bar: TitleBar
    package let rows: RowList
    package let placeholder = PlaceholderView()

    /// Creates a page with no rows. Unless `isSingleColumn` is true, a wide panel shows several columns.
    public init(_ title: @autoclosure @escaping () -> String, isSingleColumn: Bool = false, in navigator: Navigator) {
        bar = TitleBar(title(), in: navigator)
        rows = RowList(thumbnails: navigator.context.thumbnails, isSingleColumn: isSingleColumn)
        super.init(in: navigator)
        rows.showsCards = true
        scene {
            Stack(.vertical, alignment: .fill) {
                bar
                View().flexible().scene { [rows, placeholder] }
            }
        }
    }
}

extension RowList.Entry {
    package init(_ id: String, _ title: String, _ subtitle: String? = nil, icon: Icon, action: @escaping () -> Void) {
        self.init(id, CellContent(title, subtitle: subtitle, leading: .icon(icon)), action: action)
    }

    /// Creates one option of a single-choice list. The selected option has a check mark.
    package init(
        _ id: String, _ title: String, _ subtitle: String? = nil, isSelected: Bool, action: @escaping () -> Void
    ) {
        var content = CellContent(title, subtitle: subtitle, trailing: isSelected ? .icon(.check) : nil)
        content.isCurrent = isSelected
        self.init(id, content, action: action)
    }
}
