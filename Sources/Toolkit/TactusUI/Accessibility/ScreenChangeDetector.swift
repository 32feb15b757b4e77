/// The detector of what a screen reader speaks unprompted: new alerts, and the visible effects of an action.
@MainActor
struct ScreenChangeDetector {
    /// An element's spoken text before an action.
    private struct Baseline {
        let identity: AccessibilityElement.Identity
        let label: String?
        /// Nil if the text is to be spoken even if it has not changed.
        let text: String?
    }

    /// The time for which an action's effects are awaited. Later changes, such as a running time, are not spoken.
    private static let watchDuration = Duration.seconds(2)

    private var baselines: [Baseline] = []
    private var deadline = Duration.zero
    private var spokenAlerts: Set<String> = []

    /// Records the text of `elements`, so that `takeChanges` reports the first change of any of them.
    mutating func watch(
        _ elements: [AccessibilityElement], formatter: ElementFormatter, at time: Duration,
        reportsUnchanged: Bool = false
    ) {
        deadline = time + Self.watchDuration
        baselines = elements.map {
            Baseline(
                identity: AccessibilityElement.Identity($0), label: $0.accessibility.label,
                text: reportsUnchanged ? nil : formatter.describe($0))
        }
    }

    mutating func stopWatching() { baselines = [] }

    /// Returns the text of the watched elements that have changed, or nil if none has. A label is repeated only if it
    /// is new.
    mutating func takeChanges(in tree: AccessibilityTree, formatter: ElementFormatter, at time: Duration) -> String? {
        guard time <= deadline else { return nil }
        let changes = baselines.compactMap { baseline -> String? in
            guard let index = baseline.identity.findIndex(in: tree.elements) else { return nil }
            let element = tree.elements[index]
            let text = formatter.describe(element)
            guard text != baseline.text else { return nil }
            let state = formatter.describeState(element)
            return element.accessibility.label == baseline.label && !state.isEmpty ? state : text
        }
        guard !changes.isEmpty else { return nil }
        stopWatching()
        return changes.joined(separator: ". ")
    }

    /// Returns the text of the alerts that have appeared or changed since the last call.
    mutating func takeNewAlerts(in tree: AccessibilityTree, formatter: ElementFormatter) -> String {
        let alerts = tree.elements.filter { $0.accessibility.role == .alert }.map { formatter.describe($0) }
        defer { spokenAlerts = Set(alerts) }
        return alerts.filter { !spokenAlerts.contains($0) }.joined(separator: ". ")
    }

    /// Keeps `takeNewAlerts` from reporting `element`, which has been spoken as the focus.
    mutating func markAsSpoken(_ element: AccessibilityElement, formatter: ElementFormatter) {
        if element.accessibility.role == .alert { spokenAlerts.insert(formatter.describe(element)) }
    }
}
