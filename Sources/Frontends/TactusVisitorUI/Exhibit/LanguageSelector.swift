import TactusCore
import TactusGraphics
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

/// Rows of segments that select an exhibit's language. They show the languages' codes if their names do not fit.
final class LanguageSelector: Stack {
    var languages: [SpokenLanguage] = [] { didSet { if languages != oldValue { setNeedsUpdate() } } }
    var selectedLanguage: SpokenLanguage? { didSet { updateSelection() } }
    var onSelect: (SpokenLanguage) -> Void = { _ in }

    /// The controls, each with the indices in `languages` of its segments.
    private var rows: [(control: SegmentedControl, indices: Range<Int>)] = []

    init() {
        super.init(.vertical, alignment: .fill)
        // The order is fixed, so that selecting a right-to-left language does not reverse it.
        layoutDirection(.leftToRight)
    }

    /// Returns the width of one row with every language's name, measured in `view`, which must be in a window.
    func getSingleRowWidth(in view: View) -> Double {
        let font = SegmentedControl.getFont(for: view.metrics)
        let nameWidth = languages.map { view.width(of: $0.name, in: font) + view.theme.spacing.medium }.max() ?? 0
        return Double(languages.count) * (max(nameWidth, view.style.target) + view.theme.spacing.medium)
    }

    override func updateProperties() {
        let availableWidth = metrics.size.width - 2 * style.edge
        let maxColumnCount = max(1, Int(rounding: (availableWidth / (style.target + style.pixel)).rounded(.down)))
        let rowCount = max(1, (languages.count + maxColumnCount - 1) / maxColumnCount)
        let columnCount = max(1, (languages.count + rowCount - 1) / rowCount)
        let maxNameWidth = availableWidth / Double(columnCount) - theme.spacing.medium
        let choices = languages.enumerated().map { index, language in
            guard width(of: language.name, in: SegmentedControl.getFont(for: metrics)) > maxNameWidth,
                let code = language.code
            else {
                return Choice(String(index), language.name)
            }
            return Choice(String(index), code.uppercased(), subtitle: language.name)
        }
        let ranges = stride(from: 0, to: choices.count, by: columnCount).map {
            $0..<min(choices.count, $0 + columnCount)
        }
        // Existing controls are kept, so that the selected segment keeps the focus when the language changes.
        if ranges != rows.map(\.indices) { rows = ranges.map { (makeControl(startingAt: $0.lowerBound), $0) } }
        for row in rows { row.control.choices = Array(choices[row.indices]) }
        scene { rows.map(\.control) }
        updateSelection()
    }

    private func makeControl(startingAt firstIndex: Int) -> SegmentedControl {
        SegmentedControl("", choices: [], selectedIndex: nil) { [unowned self] in onSelect(languages[firstIndex + $0]) }
            .id("language")
    }

    private func updateSelection() {
        let selectedIndex = languages.firstIndex { $0 == selectedLanguage } ?? -1
        for (control, indices) in rows {
            control.selectedIndex = indices.contains(selectedIndex) ? selectedIndex - indices.lowerBound : nil
        }
    }
}
