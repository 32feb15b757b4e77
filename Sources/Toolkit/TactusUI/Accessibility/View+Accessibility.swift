extension View {
    /// The view's description, after ``configureAccessibility(_:)`` and the modifiers have been applied.
    public final var resolvedAccessibility: Accessibility {
        var accessibility = Accessibility()
        configureAccessibility(&accessibility)
        for modifier in accessibilityModifiers { modifier(&accessibility) }
        if accessibility.isSecure {
            accessibility.value = nil
            if accessibility.label == accessibilityLabel { accessibility.label = nil }
        } else if accessibility.label?.isEmpty != false {
            accessibility.label = accessibility.role.isContainer ? nil : subviewText
        }
        return accessibility
    }

    /// Adds `modifier`, which edits the view's description each time that it is read.
    @discardableResult
    public func accessibility(_ modifier: @escaping (inout Accessibility) -> Void) -> Self {
        accessibilityModifiers.append(modifier)
        return self
    }

    /// Sets the spoken name. `label` is evaluated each time that it is read, so it follows the language.
    @discardableResult
    public func accessibilityLabel(_ label: @autoclosure @escaping () -> String) -> Self {
        accessibility {
            $0.label = label()
            if $0.role == .group { $0.role = .image }
        }
    }

    /// Sets the role.
    @discardableResult
    public func accessibilityRole(_ role: Accessibility.Role) -> Self { accessibility { $0.role = role } }

    /// Makes the screen reader skip the view and its subviews.
    @discardableResult
    public func accessibilityHidden() -> Self { accessibility { $0.isHidden = true } }

    /// Speaks `text` if the view's window has a screen reader.
    public func announce(_ text: @autoclosure () -> String) { window?.announce(text()) }

    /// The labels and values of the visible subviews other than controls, joined with commas, or nil.
    final var subviewText: String? {
        let texts = subviews.filter { !$0.isHidden && $0.actionForKeys == nil }.flatMap { subview -> [String] in
            let accessibility = subview.resolvedAccessibility
            guard !accessibility.isHidden else { return [] }
            let label = accessibility.role.isContainer ? subview.subviewText : accessibility.label
            return [label, accessibility.value].compactMap { $0 }
        }
        return texts.isEmpty ? nil : texts.joined(separator: ", ")
    }

    /// Sets the role, label and enabled state that follow from the view's type and `accessibilityLabel`.
    final func applyDefaultAccessibility(to accessibility: inout Accessibility) {
        accessibility.label = accessibilityLabel
        accessibility.isEnabled = (self as? Button)?.isEnabled ?? true
        if self is ScrollView {
            accessibility.role = .list
        } else if case .adjust? = actionForKeys {
            accessibility.role = .slider
        } else if isControl || actionForKeys != nil {
            accessibility.role = .button
        } else if accessibility.label != nil {
            accessibility.role = .text
        }
    }
}

extension Window {
    /// Speaks `text` if the window has a screen reader. Otherwise `text` is not evaluated.
    public func announce(_ text: @autoclosure () -> String) { accessibilityObserver?.announce(text()) }
}
