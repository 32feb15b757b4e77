import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUIComponents
import TactusWidgets

/// Navigation to the library's pages.
extension Navigator {
    /// Restores the saved library pages, or else shows the root page that the access policy allows.
    package func showLibrary() { restorePages(orStartAt: makeLibraryRoot) }

    /// Shows the queue: returns to its page if that is on the stack, or closes that page if it is on top.
    package func toggleQueue() {
        guard let page = pages.first(where: { $0 is QueuePage }) else { return push(QueuePage(in: self)) }
        if page === pages.last { goBack() } else { pop(to: page) }
    }

    /// Pushes the page that adds a radio station.
    package func showAddStation() { push(StationAddressPage(correcting: nil, in: self)) }

    /// Pushes the page of `item`, if it is a container.
    package func open(_ item: LibraryItem) { if item.query != nil { push(makePage(for: item)) } }

    private func makePage(for container: LibraryItem) -> Page {
        if container.progress != nil { return BookPage(container, in: self) }
        return container.layout == .album ? AlbumPage(container, in: self) : BrowsePage(container, in: self)
    }

    private func makeLibraryRoot() -> Page {
        guard context.allows(.browse) else { return SearchPage(in: self) }
        guard let scope = context.library.scopeQuery else { return LibraryPage(in: self) }
        // With a `scopeQuery` there is no `LibraryPage`, so the search and settings buttons go in the title bar.
        let page = BrowsePage(
            context.library.roots.first ?? LibraryItem(scope, titleMessage: translatable("Music")), in: self)
        page.extraActions = { [unowned self, context] in
            let search = Action("search", tr("Search"), icon: .search) { [unowned self] in push(SearchPage(in: self)) }
            let settings = Action("settings", tr("Settings"), icon: .settings) { context.routes.emit(.settings) }
            return (context.library.allowsSearch ? [search] : [])
                + (context.settings.showsSettingsButton ? [settings] : [])
        }
        return page
    }
}
