import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusViewModels

/// One level of a picker that selects an album, a directory, a track, a playlist or a station from any provider.
@MainActor final class MediaPickerForm: Form {
    /// The parameters that all levels of one picker share.
    struct Request {
        /// The items that can be selected.
        enum Filter {
            /// Anything for which a `SavedMediaReference` can be stored.
            case playable
            /// Items that have a `location`, which a setting can store.
            case locatable
            case directories
        }

        let library: any LibraryBrowsing
        let filter: Filter
        /// Receives the selection. It must close the picker.
        let select: FormRow.Handler<LibraryItem>
    }

    private static let maxItemCount = 5000

    let state = FormState()
    private let container: LibraryItem
    private let request: Request
    private var result: Result<[LibraryItem], TactusError>?

    init(_ container: LibraryItem, _ request: Request) {
        self.container = container
        self.request = request
    }

    /// Creates the first level: `options`, and then a link to each list that has items for `request.filter`.
    static func makeRoot(_ title: Message, options: @escaping @MainActor () -> [FormRow] = { [] }, _ request: Request)
        -> any Form
    {
        BasicForm { form in
            let search = FormRow.text("search", tr("Search"), FormText()) { text in
                form.open(MediaPickerForm(LibraryItem(.opens(.search(text)), title: text), request))
            }
            let links = makeLinks(for: request) + (request.filter == .directories ? [] : [search.icon(.search)])
            return FormContent(title.localized, sections: [FormSection(rows: options()), FormSection(rows: links)])
        }
    }

    /// Creates the level that lists the library's directories.
    static func makeDirectoryLevel(_ request: Request) -> MediaPickerForm {
        let roots = request.library.status.roots
        let query: BrowseQuery =
            roots.count == 1 && request.filter != .directories ? .directory(roots[0].path) : .directories
        return MediaPickerForm(LibraryItem(query, titleMessage: translatable("Folders")), request)
    }

    static func makeLink(_ id: String, _ title: Message, _ icon: FormIcon, to query: BrowseQuery, _ request: Request)
        -> FormRow
    {
        .link(id, title.localized) { MediaPickerForm(LibraryItem(query, titleMessage: title), request) }.icon(icon)
    }

    private static func makeLinks(for request: Request) -> [FormRow] {
        var links = [FormRow.link("folders", tr("Folders")) { makeDirectoryLevel(request) }.icon(.folder)]
        if request.filter == .directories { return links }
        if request.filter == .playable {
            links.insert(makeLink("albums", translatable("Albums"), .library, to: .albumsAndBooks, request), at: 0)
        }
        links.append(makeLink("playlists", translatable("Playlists"), .playlist, to: .playlists, request))
        links.append(makeLink("stations", translatable("Radio"), .radio, to: .stations, request))
        for root in request.library.roots {
            guard case .node(let id) = root.query else { continue }
            links.append(
                makeLink(id.provider.rawValue, Message(verbatim: root.screenTitle), .server, to: .node(id), request))
        }
        return links
    }

    func activate() -> [Subscription] {
        if case .success = result { [] } else { [load { [self] in try await loadItems() }] }
    }

    var content: FormContent {
        switch result {
        case nil:
            return FormContent(
                container.screenTitle, placeholder: .init(icon: .music, title: tr("One moment…"), isBusy: true))
        case .failure(let error):
            let retry = FormRow.action("message.command", tr("Try again")) { [self] in try await loadItems() }
            return FormContent(
                container.screenTitle, placeholder: .init(icon: .warning, title: error.screenText, action: retry))
        case .success(let items):
            let rows = items.enumerated().compactMap { makeRow(index: $0.offset, item: $0.element) }
            let content = FormContent(
                container.screenTitle, sections: [FormSection(rows: containerRows), FormSection(rows: rows)])
            guard content.sections.isEmpty else { return content }
            let back = FormRow.action("message.command", tr("Choose something else")) { [self] in close() }
            return FormContent(
                container.screenTitle, placeholder: .init(icon: .music, title: tr("Nothing here"), action: back))
        }
    }

    private func loadItems() async throws {
        guard let query = container.query else { return }
        do { result = .success(try await request.library.items(of: query, in: 0..<Self.maxItemCount)) } catch {
            try Task.checkCancellation()
            result = .failure(TactusError(error))
        }
    }

    /// The row that selects `container` itself, if it can be selected.
    private var containerRows: [FormRow] {
        guard container.actions.contains(.saveReference) else { return [] }
        // The first level has a generic title, such as "Folders", which would not identify the selection.
        var selection = container
        if case .directory(let path) = container.query { selection.title = path.name.description }
        return [
            .action("choose", tr("Use this folder")) { [request] in try await request.select(selection) }.icon(.check)
        ]
    }

    private func makeRow(index: Int, item: LibraryItem) -> FormRow? {
        let id = "item.\(index)"
        switch (item.query, request.filter) {
        case (.directory, _), (.node, _):
            return .link(id, item.screenTitle) { [request] in MediaPickerForm(item, request) }.icon(.folder)
        case (_, .directories): return nil
        case (_, .locatable) where item.location == nil: return nil
        default:
            guard item.actions.contains(.saveReference) else { return nil }
            return .action(id, item.screenTitle) { [request] in try await request.select(item) }.help(item.subtitle)
        }
    }
}

extension LibraryBrowsing {
    /// Returns a storable reference to `item`, and throws if it has none.
    func requireReference(to item: LibraryItem) async throws -> SavedMediaReference {
        guard let reference = try await makeReference(to: item) else {
            throw TactusError(translatable("Not in the library"), code: .notFound)
        }
        return reference
    }
}
