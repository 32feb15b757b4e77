import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The page that adds a station or corrects its address. It saves an address only after its stream has played.
///
/// With a `StationDirectory`, it shows the directory's top level, and text that is not an address finds stations by name.
final class StationAddressPage: KeyboardPage {
    /// The pause in typing after which the directory is searched.
    private static let searchDelay = Duration.milliseconds(500)
    private static let maxAddressLength = 1000

    /// The station whose address is corrected, or nil for a new one.
    private let station: Track?
    private let searchesByName: Bool
    private let placeholder = PlaceholderView()
    private let directoryView: BrowseView
    private let content = View()
    private let requestTask = TaskSlot()
    private var shownQuery = BrowseQuery.stationDirectory

    init(correcting station: Track?, in navigator: Navigator) {
        let searchesByName = station == nil && navigator.context.library.hasStationDirectory
        self.station = station
        self.searchesByName = searchesByName
        var directoryRoot = LibraryItem(.opens(.stationDirectory), title: "")
        directoryRoot.layout = .columns
        directoryView = BrowseView(directoryRoot, in: navigator)
        super.init(
            prompt: searchesByName ? tr("Name or address") : tr("Address"),
            doneTitle: searchesByName ? tr("Done") : station == nil ? tr("Add") : tr("Save"),
            keyboardType: searchesByName ? .text : .url, body: content, in: navigator)
        directoryView.list.onDrag = { [unowned self] in showsKeyboard = false }
        field.maxLength = Self.maxAddressLength
        field.capitalization = .none
        // A password in the address is not shown, so it must be typed again.
        text = station?.streamURL.redacted.description ?? ""
    }

    override func didAppear() -> [Subscription] {
        textDidChange()
        return [Subscription { [requestTask] in requestTask.cancel() }]
    }

    /// The directory's stations stay open while one of them plays, so that the user can try the next.
    override var isRestorable: Bool { directoryQuery != nil }

    override func textDidChange() {
        requestTask.cancel()
        guard let query = directoryQuery else {
            let hint = tr("The address of its stream, as the station gives it.")
            return showMessage(.init(icon: .radio, title: station?.displayTitle ?? tr("Add a station"), text: hint))
        }
        guard query != .stationDirectory else { return showDirectory(query) }
        startRequest { [self] in
            try await window?.scheduler.sleep(for: Self.searchDelay)
            showDirectory(query)
        }
    }

    override func doneKeyWasPressed() {
        guard directoryQuery == nil else {
            showsKeyboard = false
            return
        }
        let address = text.trimmed
        showMessage(.makeBusy(title: tr("Testing the stream…")))
        startRequest { [self] in
            let editor = StationEditor(library: context.library)
            if let station {
                context.hud.show(
                    tr("Saved “%s”", try await editor.changeAddress(of: station, to: address).displayTitle))
            } else {
                context.hud.show(tr("Added “%s”", try await editor.addStation(at: address).displayTitle), icon: .radio)
            }
            navigator.dismiss(self)
        }
    }

    /// Runs `request` in place of the previous one. Its error stays on the page until the text changes.
    private func startRequest(_ request: @escaping @MainActor () async throws -> Void) {
        requestTask.start { [self] in
            do { try await request() } catch {
                try Task.checkCancellation()
                let failure = FailureText(error)
                showMessage(.init(icon: .warning, title: failure.title, text: failure.advice ?? ""))
            }
        }
    }

    /// The directory's list for the current text, or nil if the text is an address.
    private var directoryQuery: BrowseQuery? {
        searchesByName ? StationEditor.makeDirectoryQuery(for: text.trimmed) : nil
    }

    private func showDirectory(_ query: BrowseQuery) {
        if query != shownQuery { directoryView.setQuery(query) }
        shownQuery = query
        content.scene { directoryView }
    }

    private func showMessage(_ message: PlaceholderView.Content) {
        placeholder.content = message
        content.scene { placeholder }
    }
}

extension Navigator {
    /// Asks for a new name for `station`, and saves it.
    func promptForName(of station: Track) {
        let page = NamePage(
            tr("Name the station"), text: station.path.redacted.description, prompt: tr("Station name"), in: self
        ) {
            [context] name in try await StationEditor(library: context.library).rename(station, to: name)
        }
        page.text = station.title ?? ""
        push(page)
    }
}
