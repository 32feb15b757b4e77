/// The origin of a command or a query, which determines its permissions.
package enum Caller: CaseIterable, Sendable {
    /// The control socket, a web client paired as the owner, or the screen after the PIN was entered.
    case owner
    /// A local user of the screen, a hardware key or an RFID tag. Restricted in visitor mode.
    case visitor
    /// An MPD client or the sender of a receiver such as AirPlay. Restricted in visitor mode.
    case guest
    /// A web client paired as a guest. It has the permissions of `guest`, and is restricted outside visitor mode too.
    case pairedGuest

    /// Whether the caller is a guest on the network.
    package var isRemote: Bool { self == .guest || self == .pairedGuest }
}
