import TactusCore

/// The part of a layout that all alphabets of a keyboard share: its height, and the positions of the punctuation and
/// function keys. So those keys stay in place when the alphabet changes.
struct KeyboardTemplate {
    private typealias Key = KeyboardLayout.Key

    /// The arrangements of the shared keys, from that of a phone to that for the narrowest panel.
    private enum Style: CaseIterable {
        /// Shift and Backspace enclose the last row of characters.
        case phone
        /// Shift is in the bottom row, which makes room for one more character.
        case shiftInBottomRow
        /// Shift and the punctuation have a row of their own.
        case twoSharedRows
    }

    private static let standardRowCount = 4
    private static let maxRowCount = 10
    /// The number of columns of the shared rows on a wide panel.
    private static let standardColumnCount = 10

    private let style: Style
    private let rowCount: Int
    private let type: KeyboardType
    private let sizing: KeySizing

    /// Returns the template with the fewest rows that gives every one of `alphabets` keys of the target size, or else
    /// the one with the largest keys.
    static func choose(for alphabets: [Alphabet], type: KeyboardType, sizing: KeySizing) -> Self {
        let rowLengths = alphabets.map { $0.getRows(for: type).map(\.count) }
        let candidates = (standardRowCount...maxRowCount).flatMap { rowCount in
            Style.allCases.map { Self(style: $0, rowCount: rowCount, type: type, sizing: sizing) }
        }
        return KeySizing.choose(candidates[0], or: candidates) { template in
            let columnCounts = rowLengths.map { template.chooseGrid(rowLengths: $0).columnCount }
            let sharedColumnCounts = template.getSharedKeys(modifier: .shift).rows.map(\.count)
            return sizing.getKeyScale(
                columnCount: (columnCounts + sharedColumnCounts).max() ?? 1, rowCount: template.rowCount)
        }
    }

    /// Returns the layout of `alphabet`: its standard rows if they fit, and otherwise its letters in alphabetical order.
    func makeLayout(for alphabet: Alphabet) -> KeyboardLayout {
        let shared = getSharedKeys(modifier: alphabet.hasCase ? .shift : .letters)
        var characterRows = alphabet.getRows(for: type)
        let grid = chooseGrid(rowLengths: characterRows.map(\.count))
        if !grid.isStandard {
            let characters = Array(characterRows.joined())
            let sortedCharacters = characters.first?.isLetter == true ? characters.sorted() : characters
            let cellCount = characters.count + shared.leading.count + shared.trailing.count
            characterRows = stride(from: 0, to: cellCount, by: grid.columnCount).map {
                Array(sortedCharacters.dropFirst($0).prefix(grid.columnCount))
            }
        }
        var keyRows = characterRows.map { $0.map(Key.character) }
        keyRows[keyRows.count - 1] = shared.leading + keyRows[keyRows.count - 1] + shared.trailing

        let rowFraction = 1 / Double(rowCount)
        let characterRowFraction = rowFraction * Double(rowCount - shared.rows.count) / Double(keyRows.count)
        let fittingColumnCount = Int(min(Double(Self.standardColumnCount), sizing.area.width / sizing.target.width))
        let upperRows = keyRows.map {
            KeyboardLayout.Row(keys: $0, columnCount: grid.columnCount, heightFraction: characterRowFraction)
        }
        let lowerRows = shared.rows.map {
            KeyboardLayout.Row(keys: $0, columnCount: max($0.count, fittingColumnCount), heightFraction: rowFraction)
        }
        return KeyboardLayout(rows: upperRows + lowerRows, rowCount: rowCount)
    }

    /// Returns the keys before and after the last row of characters, and the rows below it.
    private func getSharedKeys(modifier: Key) -> (leading: [Key], trailing: [Key], rows: [[Key]]) {
        let beforeSpace = type.punctuation.leading.map(Key.character)
        let afterSpace = type.punctuation.trailing.map(Key.character)
        let bottomRow: [Key] = [.nextAlphabet] + beforeSpace + [.space] + afterSpace + [.done]
        switch style {
        case .phone: return ([modifier], [.delete], [bottomRow])
        case .shiftInBottomRow: return ([], [.delete], [[modifier] + bottomRow])
        case .twoSharedRows:
            return ([], [], [[modifier] + beforeSpace + afterSpace, [.nextAlphabet, .space, .delete, .done]])
        }
    }

    /// Chooses between the standard rows, which have `rowLengths`, and the narrowest grid that holds their characters.
    private func chooseGrid(rowLengths: [Int]) -> (columnCount: Int, isStandard: Bool) {
        let shared = getSharedKeys(modifier: .shift)
        let edgeKeyCount = shared.leading.count + shared.trailing.count
        let characterRowCount = rowCount - shared.rows.count
        let cellCount = rowLengths.reduce(edgeKeyCount, +)
        let grid = (columnCount: (cellCount + characterRowCount - 1) / characterRowCount, isStandard: false)
        guard characterRowCount >= rowLengths.count else { return grid }
        let standard = (columnCount: max(rowLengths[0], rowLengths[1], rowLengths[2] + edgeKeyCount), isStandard: true)
        return KeySizing.choose(standard, or: [grid]) {
            sizing.getKeyScale(columnCount: $0.columnCount, rowCount: rowCount)
        }
    }
}
