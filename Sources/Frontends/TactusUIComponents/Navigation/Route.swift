import TactusMedia

/// A navigation request for the root controller.
///
/// Only a destination in another module needs a case. Within a module, a page calls `Navigator.push(_:)`.
package enum Route {
    /// Shows the navigator if it is hidden, and pushes the page that the closure creates.
    case page(@MainActor (Navigator) -> Page)
    case library
    /// Pushes the library's page of a container.
    case item(LibraryItem)
    case queue
    case settings
    case dateTimeSettings
    case addMusic
    case addStation
    case addPodcast
    /// Prompts for an RFID tag to bind to the item.
    case assignTag(LibraryItem)
}
