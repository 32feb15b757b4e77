import TactusCore

/// The rows of keys for one alphabet or keypad at a given keyboard size.
struct KeyboardLayout: Equatable {
    enum Key: Hashable {
        case character(Character)
        case delete, done, shift, nextAlphabet
        /// The key that selects the main letters. It replaces Shift in an alphabet that has no upper case.
        case letters

        static let space = character(" ")
    }

    /// One row of keys, from left to right.
    struct Row: Equatable {
        let keys: [Key]
        /// The number of character keys that would fill the keyboard's width.
        let columnCount: Int
        /// The height, as a fraction of the keyboard's.
        let heightFraction: Double

        /// Returns the width of each key, for a keyboard of `totalWidth`. Function keys share any spare width.
        func getKeyWidths(across totalWidth: Double) -> [Double] {
            let unit = totalWidth / Double(columnCount)
            let weights: [Double] = keys.map { key in
                switch key {
                case .space: 3
                case .character: 0
                case .done: 1.6
                case .delete, .shift, .nextAlphabet, .letters: 1
                }
            }
            let totalWeight = max(1, weights.reduce(0, +))
            let spareWidth = unit * Double(columnCount - keys.count)
            return weights.map { unit + spareWidth * $0 / totalWeight }
        }
    }

    let rows: [Row]
    /// The keyboard's height, in rows of the regular height.
    let rowCount: Int
}

extension KeyboardLayout {
    /// Creates a keypad, in the arrangement of a phone's if that gives keys of the target size.
    init(keypad type: KeyboardType, sizing: KeySizing) {
        let digits = ["123", "456", "789"].map { $0.map(Key.character) }
        let zero = Key.character("0")
        let signs = type == .decimal ? "-.".map(Key.character) : []
        let lastColumn = signs + [.delete]
        let standard =
            signs.isEmpty
            ? digits + [[.delete, zero, .done]] : zip(digits, lastColumn).map { $0 + [$1] } + [[zero, .done]]
        let threeRows = zip(digits, [Key.delete, zero, .done]).enumerated().map { index, pair in
            pair.0 + signs.dropFirst(index).prefix(1) + [pair.1]
        }
        let keys = KeySizing.choose(standard, or: [threeRows]) {
            sizing.getKeyScale(columnCount: $0[0].count, rowCount: $0.count)
        }
        self.init(
            rows: keys.map { Row(keys: $0, columnCount: keys[0].count, heightFraction: 1 / Double(keys.count)) },
            rowCount: keys.count)
    }
}
