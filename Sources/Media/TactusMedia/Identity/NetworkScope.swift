/// The hosts to which a URL, its redirects and the URLs in its playlist may lead.
package enum NetworkScope: String, Codable, Sendable {
    /// Every host. It is for a source that the owner has on the local network.
    case any
    /// Only hosts outside the device and its local network. It is for a URL from outside data, such as a feed.
    case internet
    /// `any` if the first host is on the local network, and otherwise `internet`. It is for a URL that the owner typed.
    case ofFirstHost
}
