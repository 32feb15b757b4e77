/// An operation that a provider offers in the menu of one of its items, and performs itself.
package enum ProviderAction: Equatable, Sendable {
    case setPlayed(Bool)
    /// Stores the track on the device, or deletes the stored copy.
    case setDownloaded(Bool)
    /// Asks the server for the container's current contents.
    case refresh
    /// Removes the container from the user's sources, as a podcast is unsubscribed.
    case remove
}
