import TactusConfig

/// A snapshot of what a form displays. All of its text is localized.
package struct FormContent {
    package var title: String
    package var subtitle: String?
    package var sections: [FormSection]
    /// The action in the title bar, such as Save or Next. Leaving the form without it discards the edits.
    package var primaryAction: FormRow?
    /// The message that is displayed instead of `sections`.
    package var placeholder: FormPlaceholder?
    /// The permission that the form requires. By default that is the PIN on the screen, or the web remote's owner role.
    package var permission = Permission.changeSettings

    /// Creates content from the `sections` that have rows.
    package init(_ title: String, subtitle: String? = nil, sections: [FormSection], primaryAction: FormRow? = nil) {
        self.title = title
        self.subtitle = subtitle
        self.sections = sections.filter { !$0.rows.isEmpty }
        self.primaryAction = primaryAction
    }

    package init(_ title: String, subtitle: String? = nil, rows: [FormRow], primaryAction: FormRow? = nil) {
        self.init(title, subtitle: subtitle, sections: [FormSection(rows: rows)], primaryAction: primaryAction)
    }

    package init(_ title: String, placeholder: FormPlaceholder) {
        self.init(title, sections: [])
        self.placeholder = placeholder
    }

    /// Every row, including `primaryAction` and the placeholder's action.
    package var rows: [FormRow] { [primaryAction, placeholder?.action].compactMap { $0 } + sections.flatMap(\.rows) }
}

/// A group of rows, with an optional heading above it and an optional explanation below it.
package struct FormSection {
    package var title: String?
    package var footer: String?
    package var rows: [FormRow]

    package init(_ title: String? = nil, footer: String? = nil, rows: [FormRow]) {
        self.title = title
        self.footer = footer
        self.rows = rows
    }
}

/// The message of a form that is empty, loading or unavailable.
package struct FormPlaceholder {
    package let icon: FormIcon
    package let title: String
    package let text: String?
    /// The next step that the form offers.
    package var action: FormRow?
    /// Whether the form is waiting for a result.
    package let isBusy: Bool

    package init(icon: FormIcon, title: String, text: String? = nil, action: FormRow? = nil, isBusy: Bool = false) {
        self.icon = icon
        self.title = title
        self.text = text
        self.action = action
        self.isBusy = isBusy
    }
}

/// The name of an icon, which each renderer maps to its own artwork.
package enum FormIcon: String, CaseIterable, Sendable {
    case add, alarm, bluetooth, calibrate, card, check, child, display, drive, edit, equaliser
    case folder, globe, headphones, health, info, library, lock, moon, museum, music, phone, playlist, power
    case radio, refresh, remove, restore, rotate, search, server, settings, sound, update, warning, wifi
    case wifiWeak, wifiMedium
}
