extension Settings {
    package static let defaultWebAddress = "0.0.0.0:8080"

    /// Returns the web remote's URL for the device's address `hostAddress`, or nil if it is off or has no address.
    package func makeWebURL(at hostAddress: String?) -> String? {
        guard let listen = self.webListen, let colon = listen.lastIndex(of: ":") else { return nil }
        let isAny = ["0.0.0.0", "[::]", "any", "*"].contains(listen[..<colon])
        return (isAny ? hostAddress : String(listen[..<colon])).map { "http://\($0)\(listen[colon...])/" }
    }
}
