import TactusCore
import TactusDSP

/// The kind of a row's control, and its current value.
package enum FormControl: Equatable {
    case toggle(Bool)
    case slider(FormNumber)
    case stepper(FormNumber)
    case picker(FormChoices)
    case segments(FormChoices)
    /// One row of a single-choice list.
    case option(isSelected: Bool)
    case time(TimeOfDay)
    case weekdays(Set<Weekday>)
    case text(FormText)
    case link(value: String?)
    case action(value: String?)
    case info(value: String?)
    /// A fraction from 0 to 1, or nil if it is unknown.
    case progress(Double?, text: String?)
    case qrCode(String, caption: String)
    case equaliser(Equalisation)

    /// Returns whether `value` has the control's type, and is within its range or among its options.
    func accepts(_ value: FormValue) -> Bool {
        switch (self, value) {
        case (.toggle, .bool), (.time, .time), (.weekdays, .weekdays), (.text, .text): true
        case (.option, .none), (.link, .none), (.action, .none): true
        case (.slider(let number), .number(let value)), (.stepper(let number), .number(let value)):
            number.range.contains(value)
        case (.picker(let choices), .text(let id)), (.segments(let choices), .text(let id)):
            choices.options.contains { $0.id == id }
        case (.equaliser, .text(let bands)): bands.isEmpty || Equalisation(bands) != nil
        default: false
        }
    }
}

/// A value that a renderer submits to a row.
package enum FormValue: Equatable, Sendable {
    case none
    case bool(Bool)
    case number(Int)
    /// Typed text, the id of a choice, or the description of an `Equalisation`.
    case text(String)
    case time(TimeOfDay)
    case weekdays(Set<Weekday>)
}

/// The value and range of a slider or a stepper.
package struct FormNumber: Equatable {
    package let value: Int
    package let range: ClosedRange<Int>
    package let step: Int
    /// The formatted value, such as "40%".
    package let text: String
    /// The suffix with which a renderer formats other values during a drag.
    package let unit: String

    package init(_ value: Int, in range: ClosedRange<Int>, step: Int = 1, text: String, unit: String = "") {
        self.value = value
        self.range = range
        self.step = step
        self.unit = unit
        self.text = text
    }

    package init(percent: Int, in range: ClosedRange<Int> = 0...100, step: Int = 5) {
        self.init(percent, in: range, step: step, text: "\(percent)%", unit: "%")
    }
}

/// One option of a picker or a segmented control.
package struct FormChoice: Equatable {
    package let id: String
    package let title: String

    package init(_ id: String, _ title: String) {
        self.id = id
        self.title = title
    }
}

/// The options of a picker or a segmented control, and the selection.
package struct FormChoices: Equatable {
    package let options: [FormChoice]
    package let selectedID: String?
    /// The formatted current value, which need not be one of `options`.
    package let text: String

    /// - Parameter text: The text for a `selectedID` that is not in `options`. The default is `selectedID` itself.
    package init(_ options: [FormChoice], selectedID: String?, text: String? = nil) {
        self.options = options
        self.selectedID = selectedID
        self.text = options.first { $0.id == selectedID }?.title ?? text ?? selectedID ?? ""
    }
}

/// The value of a text row, and the description of its editor.
package struct FormText: Equatable {
    /// The kind of text, which selects the keyboard layout.
    package enum Kind: String, Sendable {
        case plain, name, url, number, password
        /// A new PIN of 4 to 8 digits, which the renderer asks for twice.
        case pin

        package var isSecret: Bool { self == .password || self == .pin }
    }

    /// The editor's initial text. It is empty for a secret.
    package let value: String
    package let kind: Kind
    /// The text that the row displays.
    package let summary: String
    /// The explanation that the editor displays.
    package let hint: String?

    /// - Parameter summary: The default is `value`, or nothing for a secret.
    package init(_ value: String = "", kind: Kind = .plain, summary: String? = nil, hint: String? = nil) {
        self.value = kind.isSecret ? "" : value
        self.kind = kind
        self.summary = summary ?? self.value
        self.hint = hint
    }
}
