/// The steps of making a frame in which a view can read observed state.
struct UpdatePhases: OptionSet {
    static let properties = UpdatePhases(rawValue: 1)
    static let layout = UpdatePhases(rawValue: 2)
    static let drawing = UpdatePhases(rawValue: 4)

    let rawValue: UInt8
}

/// The views that have read one observed property since it last changed. It holds them weakly.
@MainActor
struct ReaderSet {
    private struct Reader {
        weak var view: View?
        var phases: UpdatePhases
    }

    /// The view whose code is running. It is unmanaged because it is set around every view's layout and drawing.
    fileprivate static var current: (view: Unmanaged<View>, phase: UpdatePhases)?

    private var readers: [ObjectIdentifier: Reader] = [:]

    mutating func addCurrentReader() {
        guard let current = Self.current else { return }
        let view = current.view.takeUnretainedValue()
        let key = ObjectIdentifier(view)
        // Deallocated views are dropped before the dictionary grows, so a constant property does not accumulate them.
        if readers[key] == nil, readers.count == readers.capacity { readers = readers.filter { $0.value.view != nil } }
        readers[key] = Reader(view: view, phases: current.phase.union(readers[key]?.phases ?? []))
    }

    /// Schedules each reader's phases, and empties the set. A view subscribes again when it repeats the read.
    mutating func invalidateAll() {
        for reader in readers.values {
            if reader.phases.contains(.properties) { reader.view?.setNeedsUpdate() }
            if reader.phases.contains(.layout) { reader.view?.invalidateIntrinsicContentSize() }
            if reader.phases.contains(.drawing) { reader.view?.setNeedsDisplay() }
        }
        readers.removeAll(keepingCapacity: true)
    }
}

extension View {
    /// Runs `body`, and subscribes this view's `phase` to each observed property that it reads.
    @inline(__always)
    final func trackReads<Result>(in phase: UpdatePhases, _ body: () -> Result) -> Result {
        let outer = ReaderSet.current
        ReaderSet.current = (Unmanaged.passUnretained(self), phase)
        defer { ReaderSet.current = outer }
        return withExtendedLifetime(self, body)
    }
}
